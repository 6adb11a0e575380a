-- Grain: one row per row of `development_cases`, for one judge. `outcome` is a position on the scale.
-- A case that the judge was never meant to grade is an abstention to a panel or cascade that consults it.
with used as (
    select case_id, sum(calls) as calls, case when count(cost) = count(*) then fsum(cost) end as price
    from asked
    where judge = $judge
    group by case_id
),

own as (
    select * from verdicts where judge = $judge and trial = 0
)

select
    outcomes.position::bigint as outcome,
    coalesce(own.score, 'nan'::double) as score,
    coalesce(own.rationale, '') as rationale,
    coalesce(used.calls, 0)::double as calls,
    coalesce(used.price, 'nan'::double) as price,
    own.case_id is not null as was_asked,
    coalesce(own.ungraded, false) as ungraded
from development_cases
left join own using (case_id)
left join used using (case_id)
inner join outcomes on outcomes.criterion = $criterion and outcomes.outcome = coalesce(own.verdict, 'abstain')
order by place
