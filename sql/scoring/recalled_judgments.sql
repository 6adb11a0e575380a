-- Grain: one row per item to score whose content has a kept verdict, outside the $unproven segments.
select
    revision, $criterion::varchar as criterion, $judge::varchar as judge, $version::varchar as judge_version,
    '' as variant, 0 as trial, verdict, score, rationale, served_model, calls
from scored_items
inner join kept_verdicts using (content, high_risk)
where not list_contains($unproven::bigint[], segment)
