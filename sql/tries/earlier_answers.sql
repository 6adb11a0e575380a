-- Grain: one row per labelled case that an earlier version of a judge answered.
with earlier as (
    select revision, arg_max(verdict, part) as verdict
    from judgments
    where judge = $judge and criterion = $criterion and judge_version = $version
        and variant = '' and trial = 0 and claim is null and error_cause is distinct from 'transport'
    group by revision
)

select case_rows.case_id, earlier.verdict, outcomes.position as verdict_at
from case_rows
inner join earlier using (revision)
inner join outcomes on case_rows.criterion = outcomes.criterion and earlier.verdict = outcomes.outcome
where case_rows.criterion = $criterion
