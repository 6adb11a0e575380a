-- Grain: one row per slice and kind of disagreement, for the judge in focus.
select slice_id, kind, count(*) as items, count(*) filter (sealed) as sealed
from differing
inner join slice_members using (segment)
group by slice_id, kind
order by slice_id, kind
