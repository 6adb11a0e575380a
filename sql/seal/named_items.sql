-- Grain: one row per item that is not sealed and has one of $ids, in the shape of `displayed`.
select revision, $criterion::varchar as criterion
from population
anti join sealed using (item)
where list_contains($ids::varchar[], id)
