-- Grain: one row per development item among $revisions, in their order, named as a judge's `examples` lists it.
select id || coalesce('/' || system, '') as name
from population
where split = 'development' and list_contains($revisions::varchar[], revision)
order by list_position($revisions::varchar[], revision)
