-- Grain: one row per text of an error that one judge made on the labelled cases, the commonest first.
-- The text can quote its item, so it may be shown only if some case that is not sealed has it.
select
    coalesce(verdicts.rationale, 'no verdict was recorded') as error,
    count(*) as n_errors,
    bool_or(verdicts.case_id not in (select case_id from sealed_cases)) as may_show
from verdicts
semi join focused using (case_id)
where verdicts.judge = $judge and verdicts.trial = 0 and verdicts.verdict = 'error' and not verdicts.ungraded
group by error
order by n_errors desc, error
