-- Grain: one row per text of an error that one judge made on the labelled cases, the commonest first.
select coalesce(verdicts.rationale, 'no verdict was recorded') as error, count(*) as n_errors
from verdicts
semi join focused using (case_id)
where verdicts.judge = $judge and verdicts.trial = 0 and verdicts.verdict = 'error' and not verdicts.ungraded
group by error
order by n_errors desc, error
