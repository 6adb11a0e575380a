-- Grain: one row per question that one of the $judges answered on a labelled case of one criterion:
-- the item, or each of its claims.
-- `cost` is at today's $prices, and null for a judge without one. Where tokens are unknown it is as first priced.
with prices as (
    select unnest($prices::struct(judge varchar, call double, input double, output double)[], recursive := true)
)

select
    latest.judge, latest.criterion, case_labels.case_id, coalesce(latest.claim, '') as claim,
    hash(case_labels.cluster) as cluster, case_labels.weight, case_labels.high_risk,
    latest.stopped_at, latest.stop_reason, latest.calls, latest.citations, latest.invented_citations,
    case
        when latest.calls = 0 then 0
        when prices.input + prices.output = 0 then prices.call * latest.calls
        when prices.call is not null then coalesce(
            prices.call * latest.calls + (prices.input * latest.input_tokens + prices.output * latest.output_tokens) / 1e6,
            latest.cost
        )
    end as cost
from current_judgments as latest
inner join case_labels using (revision, criterion)
left join prices using (judge)
where list_contains($judges::varchar[], latest.judge) and latest.criterion = $criterion
    -- DuckDB skips other judges' rows by a range, and not by a list.
    and latest.judge between list_min($judges::varchar[]) and list_max($judges::varchar[])
    and latest.trial = 0 and case_labels.label <> 'abstain' and latest.error_cause is distinct from 'transport'
    and (latest.claim is not null or not list_contains($by_claim::varchar[], latest.judge))
