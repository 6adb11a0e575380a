-- Grain: one row per system, with counts listed cluster by cluster. An item without a verdict is an error.
with latest as (
    select revision, verdict, error_cause from current_judgments
    where judge = $judge and criterion = $criterion and trial = 0 and claim is null
),

by_cluster as (
    select
        system,
        cluster,
        count(*) filter (list_contains($passing::varchar[], verdict)) as passed,
        count(*) filter (list_contains($failing::varchar[], verdict)) as failed,
        count(*) filter (verdict = 'abstain') as abstained,
        count(*) - passed - failed - abstained as errors,
        count(*) filter (error_cause = 'transport') as n_lost
    from population
    left join latest using (revision)
    where split = 'acceptance'
    group by system, cluster
)

select
    system, list(passed) as passed, list(failed) as failed, list(abstained) as abstained, list(errors) as errors,
    sum(n_lost)::bigint as n_lost
from by_cluster
group by system
order by system
