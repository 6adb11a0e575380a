-- Grain: one row, about the items as they now stand.
select
    count(*) as n_items,
    count(*) filter (split = 'qualification') as n_qualification,
    count(*) filter (high_risk) as n_high_risk,
    coalesce(bool_or(list_contains($synthetic::varchar[], source)), false) as synthetic,
    count(*) filter (split <> 'acceptance' and list_contains($sealed::varchar[], source)) as n_unsealed
from population
