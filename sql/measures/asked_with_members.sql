-- Grain: as `asked`, with the cost of one panel or cascade taken from the $members that each question reached.
-- A panel stops nowhere, so it reaches them all. High-risk items go past the $skipped stages.
with reached as (
    select criterion, case_id, claim, high_risk,
        unnest($members[:coalesce(list_position($members, stopped_at), -1)]) as member
    from asked
    where judge = $judge and calls > 0
),

summed as (
    select $judge as judge, criterion, case_id, claim,
        case when count(answers.cost) = count(*) then fsum(answers.cost) end as total
    from reached
    left join (select judge as member, criterion, case_id, claim, cost from asked) as answers
        using (member, criterion, case_id, claim)
    where not (high_risk and list_contains($skipped::varchar[], member))
    group by criterion, case_id, claim
)

select asked.* replace (coalesce(summed.total, asked.cost) as cost)
from asked
left join summed using (judge, criterion, case_id, claim)
