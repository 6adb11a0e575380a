-- Grain: one row per assignment of one purpose whose text and codebook are still the present ones, in packet order.
select token, packet, annotator, revision, criterion, claim, order_shown
from packet_order
semi join population using (revision)
semi join criteria on packet_order.criterion = criteria.id and packet_order.criterion_version = criteria.version
where purpose = $purpose and served is not true
order by packet, place
