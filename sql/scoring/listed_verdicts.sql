-- Grain: one row per item to score, beside its baseline item, if it has one of the $changes. The broken come first.
with chosen as (
    select baseline_revision, revision, change, outcome from paired_verdicts
    where list_contains($changes::varchar[], change)
    order by list_position($changes::varchar[], change), outcome desc, coalesce(baseline_revision, revision)
    limit $most
)

select
    change,
    coalesce(new.id, baseline.id) as id,
    new.system,
    coalesce(new.epoch, baseline.epoch) as epoch,
    coalesce(baseline.slice_values, new.slice_values) as slice_values,
    new.verdict,
    new.score,
    new.reason,
    coalesce(new_text.input, baseline_text.input) as input,
    new_text.output,
    baseline.id as baseline_id,
    baseline.system as baseline_system,
    baseline.verdict as baseline_verdict,
    baseline.score as baseline_score,
    baseline.reason as baseline_reason,
    baseline_text.output as baseline_output
from chosen
left join scored_verdicts as new on chosen.revision = new.revision
left join scored_verdicts as baseline on chosen.baseline_revision = baseline.revision
left join staged as new_text on chosen.revision = new_text.revision
left join staged as baseline_text on chosen.baseline_revision = baseline_text.revision
order by
    list_position($changes::varchar[], change), change = 'broken' and chosen.outcome <> 0,
    new_text.file, new_text.row, baseline_text.file, baseline_text.row
