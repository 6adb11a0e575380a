-- Grain: one row per labelled or rated case and trial, for one judge. A case that it has not graded is its error, never a gap.
with owed as (
    select case_rows.case_id, case_rows.revision, versions.criterion, versions.judge
    from case_rows
    inner join versions using (criterion)
    where (case_rows.label <> 'abstain' or case_rows.mean_level is not null) and versions.judge = $judge
)

select
    owed.case_id,
    owed.judge,
    coalesce(latest.trial, 0) as trial,
    coalesce(latest.verdict, 'error') as verdict,
    latest.score,
    latest.confidence,
    latest.order_shown,
    coalesce(latest.error, latest.rationale) as rationale,
    latest.error_cause is not distinct from 'transport'
        or (latest.verdict is null and not $is_column) as ungraded
from owed
left join (select * from current_judgments where judge = $judge and claim is null) as latest
    using (revision, criterion)
