-- Grain: one row per item of the traffic sample that one judge has yet to grade.
with wanted as (
    select revision, high_risk, criterion from traffic_sample inner join versions on versions.judge = $judge
)

select revision, any_value(high_risk) as high_risk, list(criterion) as criteria
from wanted
anti join (select revision, criterion from delivered where judge = $judge) using (revision, criterion)
group by revision
order by revision
