-- Grain: one row per item to score, with its verdict. An item without one is an error.
-- The outcome is 1 for a pass, 0 for a failure, and -1 for all else, such as an item of an $unproven segment.
with latest as (
    select revision, verdict, score, rationale, error, error_cause from current_judgments
    where judge = $judge and criterion = $criterion and trial = 0 and claim is null
),

judged as (
    select
        scored_items.*,
        list_contains($unproven::bigint[], segment) as is_unproven,
        case when is_unproven then 'unproven' else coalesce(latest.verdict, 'error') end as verdict,
        case when not is_unproven then score end as score,
        case when is_unproven then 'the judge is not proven on its slice' else coalesce(error, rationale) end as reason,
        not is_unproven and error_cause is not distinct from 'transport' as is_lost
    from scored_items
    left join latest using (revision)
)

select
    * exclude (is_unproven),
    case
        when list_contains($passing::varchar[], verdict) then 1
        when list_contains($failing::varchar[], verdict) then 0
        else -1
    end as outcome
from judged
