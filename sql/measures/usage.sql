-- Grain: one row for one judge of `asked`.
with by_case as (
    select judge, criterion, any_value(weight) as weight, sum(calls) as calls,
        case when count(cost) = count(*) then fsum(cost) end as cost, count(citations) > 0 as cites
    from asked
    where judge = $judge
    group by judge, criterion, case_id
)

select
    judge,
    criterion,
    round(1000 * weighted_avg(calls, weight), 6) as calls_per_1000,
    case when count(cost) = count(*) then round(1000 * weighted_avg(cost, weight), 9) end as cost_per_1000,
    bool_or(cites) as cites
from by_case
group by judge, criterion
