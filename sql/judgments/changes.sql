-- Grain: one row per labelled item that the present version of a judge gets right and an earlier one did not,
-- or the reverse.
with earlier as (
    select revision, arg_max(verdict, part) as verdict
    from judgments
    where judge = $judge and criterion = $criterion and judge_version = $version
        and variant = '' and trial = 0 and claim is null and error_cause is distinct from 'transport'
    group by revision
)

select
    case_rows.criterion, case_rows.id, case_rows.system, case_rows.label,
    earlier.verdict as before, verdicts.verdict as after
from verdicts
inner join case_rows using (case_id)
inner join earlier using (revision)
where verdicts.judge = $judge and case_rows.criterion = $criterion and verdicts.trial = 0 and not verdicts.ungraded
    and (earlier.verdict = case_rows.label) <> (verdicts.verdict = case_rows.label)
order by case_rows.id, case_rows.system
