-- Grain: one row per cluster, ending, label and verdict, for one cascade. An ending is a stage and a reason.
with endings as (
    select case_rows.case_id, latest.stopped_at, latest.stop_reason
    from current_judgments as latest
    inner join case_rows using (revision, criterion)
    where latest.judge = $judge and criterion = $criterion and latest.trial = 0 and latest.claim is null
)

select
    cluster as unit,
    1 as copies,
    coalesce(case when not ungraded then stopped_at end, $person) as stage,
    case when ungraded then 'ungraded' else coalesce(stop_reason, 'ungradable') end as reason,
    label,
    verdict,
    count(*) as count,
    fsum(weight) as weight
from graded
left join endings using (case_id)
where graded.judge = $judge and graded.criterion = $criterion
group by all
order by unit, stage, reason, label, verdict
