-- Grain: one row per case behind the failure rate by one judge, in the shape of `tallied`.
-- `label` is a failure, good, doubtful or unlabelled, and `verdict` is fail, pass or undecided.
-- The `fitted_cases` are left out.
with said as (
    select case_id, verdict, null as stands_for
    from verdicts
    semi join (select case_id from cases where label is not null or doubtful) using (case_id)
    where judge = $judge and trial = 0
    union all
    select case_id, verdict, stands_for from unlabelled_verdicts
)

select
    cases.cluster,
    cases.segment,
    coalesce(said.stands_for, cases.weight) as weight,
    coalesce(cases.label_passes::tinyint, case when cases.doubtful then 2 else 3 end)::tinyint as label,
    coalesce(outcomes.passes::tinyint, 2)::tinyint as verdict
from cases
left join said using (case_id)
left join outcomes on outcomes.criterion = $criterion and said.verdict = outcomes.outcome and outcomes.decided
where cases.criterion = $criterion and (cases.label is not null or cases.doubtful or said.stands_for is not null)
    and cases.case_id not in (select case_id from fitted_cases)
