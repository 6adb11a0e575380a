-- Grain: as `focused_cases`. Each case that the judge $picked_by passed weighs $pass_weight times as much.
with passed as (
    select case_id from graded where judge = $picked_by and criterion = $criterion and verdict_passes
)

select
    cluster, segment,
    case when case_id in (select case_id from passed) then weight * $pass_weight else weight end as weight,
    label, verdict
from focused
