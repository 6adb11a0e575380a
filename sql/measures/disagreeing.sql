-- Grain: one row per listed case on which the judge in focus differs from the label: false passes first, errors last.
-- A sealed case is never listed.
select
    $judge as judge,
    $number as subject,
    case_id,
    case when verdict_passes and not label_passes then 0 when decided then 1 else 2 end as rank
from focused
where verdict <> label and not ungraded and case_id not in (select case_id from sealed_cases)
order by rank, hash(cluster, label), case_id
limit $most
