-- Grain: one row per side and system, with counts listed cluster by cluster.
with by_cluster as (
    select
        side,
        system,
        count(*) filter (outcome = 1) as passed,
        count(*) filter (outcome = 0) as failed,
        count(*) filter (verdict = 'abstain') as abstained,
        count(*) filter (verdict = 'unproven') as unproven,
        count(*) - passed - failed - abstained - unproven as errors,
        count(*) filter (is_lost) as n_lost
    from scored_verdicts
    group by side, system, cluster
)

select
    side, system, list(passed) as passed, list(failed) as failed, list(abstained) as abstained,
    list(errors) as errors, list(unproven) as unproven, sum(n_lost)::bigint as n_lost
from by_cluster
group by side, system
order by side, system
