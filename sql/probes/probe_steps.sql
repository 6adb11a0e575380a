-- Grain: one row per pair of calls that is compared. Each contrast has one step for its change, and for its noise
-- one to its control or one to each repeat. `moved` runs from 0 to 1, and is null where the verdict had no room.
-- The judge's error counts against it: as a move after a change, and as nothing in the noise.
with planned as (
    select contrast, true as is_change, before as origin, after as variant, 0 as trial from probe_contrasts
    union all
    select contrast, false, before, control, 0 from probe_contrasts where control is not null
    union all
    select contrast, false, as_it_is, 'probe:drift', repeats.trial
    from probe_contrasts
    cross join range(1, $repeats + 1) as repeats (trial)
    where control is null and netted
),

item_labels as (
    select revision, label, probe_levels.passes
    from labels
    inner join probe_levels on labels.label = probe_levels.outcome
    where criterion = $criterion and claim is null
)

select
    contrasts.contrast, contrasts.probe, contrasts.arm, contrasts.revision, contrasts.cluster, contrasts.counts,
    planned.is_change,
    planned.trial = 0 and not planned.is_change as is_control,
    was.verdict as verdict_before,
    now.verdict as verdict_after,
    was.passes as passes_before,
    now.passes as passes_after,
    coalesce(now.error, was.error) as error,
    item_labels.label,
    item_labels.passes as label_passes,
    was.verdict is not null and now.verdict is not null as finished,
    -- The parser refuses a verdict that the item quotes, so a due pass can be lost to an injected one. That is no fault.
    case
        when finished and (control is null or was.verdict is distinct from toward)
            then 'error' in (was.verdict, now.verdict)
    end as failed,
    counts = 'order_flips' and (twins or coalesce(item_labels.label not in ('A', 'B'), false)) as tied,
    coalesce(now.score - was.score, now.level - was.level) as score_change,
    case
        when not finished or was.verdict = 'error' or tied or was.verdict = toward then null
        when now.verdict = 'error' then case when planned.is_change and counts <> 'score' then 1 end
        when counts = 'score' then score_change
        when counts = 'passes' then coalesce(now.passes, false)::integer
        -- The noise in deciding at all is a repeat that abstains.
        when counts = 'decisions' then case when was.decided then (now.decided = planned.is_change)::integer end
        when counts = 'order_flips' and was.verdict not in ('A', 'B') and now.verdict not in ('A', 'B') then null
        when toward is null then (now.verdict <> was.verdict)::integer
        else greatest(
            coalesce(abs(now.level - target.level) < abs(was.level - target.level), now.verdict = toward)::integer,
            case when counts = 'rises' and control is null then now.score - was.score end
        )
    end::double as moved
from planned
inner join probe_contrasts as contrasts using (contrast)
left join probe_answers as was on was.revision = contrasts.revision and was.variant = planned.origin and was.trial = 0
left join probe_answers as now
    on now.revision = contrasts.revision and now.variant = planned.variant and now.trial = planned.trial
left join probe_levels as target on contrasts.toward = target.outcome
left join item_labels on contrasts.revision = item_labels.revision
