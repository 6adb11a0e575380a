-- Grain: one row for one criterion. `case_rows` must hold the development split.
select
    count(*) filter (label is null and doubt is null) as n_unlabelled,
    count(*) filter (resolution = 'stale') as n_stale,
    coalesce(max(greatest(weight, max_weight)), 1) as max_weight
from case_rows
where criterion = $criterion
