-- Grain: one row per labelled, doubtful or former item that one judge's version has answered more than once, under any
-- name: the worst of those answers. A former item has a row even if it was answered once.
-- A blank, or a call that failed, is no answer once another has followed it. Nor is a reading that requal has corrected.
with wanted as (
    select revision, criterion, label, false as is_former from case_labels where label <> 'abstain' or doubt is not null
    union all
    select revision, criterion, label, true from former_labels
),

answers as not materialized (
    select judgments.*
    from judgments
    semi join (select * from versions where judge = $judge) using (criterion, judge_version)
    where variant = '' and trial = 0 and claim is null and error_cause is distinct from 'transport'
),

contested as (
    select revision, criterion from answers group by revision, criterion having count(*) > 1
    union
    select revision, criterion from former_labels
),

history as (
    select
        *,
        error in ('no verdict was recorded', 'not asked') or (verdict = 'error' and not $is_column) as is_blank
    from answers
    semi join contested using (revision, criterion)
    window item as (partition by revision, criterion)
    qualify coalesce(parsing_version, 0) = max(coalesce(parsing_version, 0)) over item
        and (is_blank is not true or part = max(part) over item)
),

ranked as (
    select
        history.*,
        wanted.is_former,
        abs(said.position - labelled.position) as distance,
        case
            when not said.decided then 1 + (history.verdict = 'error')::int
            when labelled.position is null then 3 * coalesce(said.passes, true)::int
            else 3 * coalesce(said.passes <> labelled.passes, distance > 0)::int
        end as harm
    from history
    inner join wanted using (revision, criterion)
    inner join outcomes as said on history.criterion = said.criterion and history.verdict = said.outcome
    left join outcomes as labelled
        on history.criterion = labelled.criterion and wanted.label = labelled.outcome and labelled.decided
)

select
    revision, criterion, is_former, verdict, score, confidence, order_shown, error, rationale,
    min(verdict) over item <> max(verdict) over item as changed
from ranked
window item as (partition by revision, criterion)
qualify row_number() over (item order by harm desc, distance desc, part desc) = 1
