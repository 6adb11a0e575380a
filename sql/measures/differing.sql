-- Grain: one row per case on which the judge in focus differs from the label. An outage is no disagreement.
select
    case_id,
    cluster,
    segment,
    label,
    case
        when not decided then case when verdict = errors.position then 'error' else 'abstained' end
        when verdict_passes and not label_passes then 'false_pass'
        when label_passes and not verdict_passes then 'false_block'
        else 'differs'
    end as kind,
    case_id in (select case_id from sealed_cases) as sealed
from focused
cross join (select position from outcomes where criterion = $criterion and outcome = 'error') as errors
where verdict <> label and not ungraded
