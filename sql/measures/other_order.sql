-- Grain: one row per labelled pair that the judge in focus decided, and was also shown the other way round.
-- `verdict` is that second one. If it is no decision, it is counted as a wrong one.
-- A blank in a project's `swapped` column is no showing: teams swap a sample of their pairs, and may swap none.
with orders as (
    select case_id, trial, verdict, order_shown, arg_min(order_shown, trial) over (partition by case_id) as first_order
    from verdicts
    where judge = $judge and (trial = 0 or rationale is distinct from 'no verdict was recorded')
),

seconds as (
    select case_id, arg_min(verdict, trial) as outcome from orders where order_shown <> first_order group by case_id
)

select
    focused.cluster, focused.segment, focused.weight, focused.label,
    (case when outcomes.decided then outcomes.position else (focused.label = 0)::integer end)::tinyint as verdict
from focused
inner join seconds using (case_id)
inner join outcomes on outcomes.criterion = $criterion and seconds.outcome = outcomes.outcome
where focused.decided
