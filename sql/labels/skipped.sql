-- Grain: one row per entry of a labelling packet that was left blank before the last answer in the packet's order.
-- The labelling server applies that rule as answers come, and stores no other blank entry.
with entries as (
    select packet_order.*, answered.packet is not null as is_answered
    from packet_order
    left join (
        select distinct packet, item, criterion, claim from annotations where packet is not null
    ) as answered
        on packet_order.packet = answered.packet and packet_order.item = answered.item
        and packet_order.criterion = answered.criterion and packet_order.claim is not distinct from answered.claim
    where purpose = 'label'
)

select item, revision, criterion, claim, annotator
from entries
qualify not is_answered and (served or place < max(place) filter (is_answered) over (partition by packet))
