-- Grain: one row per item to score, outside the $unproven segments, that has no verdict from a $measured model.
-- The acceptance split may hold verdicts from an earlier swap.
with done as (
    select revision from current_judgments
    where judge = $judge and criterion = $criterion and trial = 0 and claim is null
        and error_cause is distinct from 'transport'
        and (
            served_model is null or len($measured::varchar[]) = 0
            or list_has_all($measured::varchar[], string_split(served_model, ', '))
        )
)

select revision, high_risk, [$criterion::varchar] as criteria
from scored_items
anti join done using (revision)
where not list_contains($unproven::bigint[], segment)
order by revision
