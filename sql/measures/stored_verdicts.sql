-- Grain: one row per labelled, rated, doubtful or excluded case and trial, for one judge.
-- A case that it has not graded is its error, never a gap. Only a case that it was never meant to grade is left out.
with owed as (
    select case_labels.case_id, case_labels.revision, versions.criterion, versions.judge
    from case_labels
    inner join versions using (criterion)
    where (case_labels.label <> 'abstain' or case_labels.mean_level is not null or case_labels.doubt is not null)
        and versions.judge = $judge
),

counted as not materialized (
    select revision, criterion, trial, verdict, score, confidence, order_shown, error, rationale, error_cause
    from current_judgments as latest
    where judge = $judge and claim is null and not exists (
        from worst_verdicts as worst
        where latest.trial = 0 and worst.revision = latest.revision and worst.criterion = latest.criterion
    )
    union all
    select revision, criterion, 0, verdict, score, confidence, order_shown, error, rationale, null
    from worst_verdicts
)

select
    owed.case_id,
    owed.judge,
    coalesce(counted.trial, 0) as trial,
    coalesce(counted.verdict, 'error') as verdict,
    counted.score,
    counted.confidence,
    counted.order_shown,
    coalesce(counted.error, counted.rationale) as rationale,
    counted.error_cause is not distinct from 'transport' or (counted.verdict is null and not $is_column) as ungraded
from owed
left join counted using (revision, criterion)
where counted.error is distinct from 'not asked' or counted.verdict <> 'abstain'
