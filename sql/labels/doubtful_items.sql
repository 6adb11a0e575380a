-- Grain: one row per doubtful item and criterion, with the names by which a person may know it.
with packet_ids as (
    select revision, criterion, list(token) as packet_ids from assignments group by revision, criterion
)

select
    item, revision, criterion, doubt, id, system, epoch, source, split,
    coalesce(packet_ids.packet_ids, []) as packet_ids,
    item in (select item from sealed) as is_sealed
from doubtful
inner join population using (item, revision)
left join packet_ids using (criterion, revision)
order by criterion, id, system, epoch, source
