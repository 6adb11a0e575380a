-- Grain: one row per cluster, order, label and verdict: one judge's first answer in each order of a labelled pair.
with firsts as (
    select cases.cluster, cases.label, cases.weight, verdicts.verdict, verdicts.order_shown
    from verdicts
    inner join cases using (case_id)
    where judge = $judge and criterion = $criterion and cases.label is not null and order_shown is not null
    qualify row_number() over (partition by case_id, order_shown order by trial) = 1
)

select
    cluster as unit, 1 as copies, order_shown = 'BA' as swapped, label, outcomes.position as verdict,
    count(*) as count, fsum(weight) as weight
from firsts
inner join outcomes on outcomes.criterion = $criterion and firsts.verdict = outcomes.outcome
group by cluster, order_shown, label, outcomes.position
order by unit, swapped, label, verdict
