-- Grain: one row per item of the drift probe. The call on the item as it is does not count as a repeat.
with votes as (
    select contrast, cluster, verdict_after as verdict, count(*) as n
    from probe_steps
    where counts = 'repeats' and not is_change and finished
    group by contrast, cluster, verdict_after
)

select
    contrast,
    cluster,
    sum(n)::integer as calls,
    (sum(n) - max(n))::integer as dissents,
    coalesce(sum(n) filter (verdict = 'error'), 0)::integer as errors,
    first(verdict order by n desc, verdict) as majority,
    last(verdict order by n desc, verdict) as minority
from votes
group by contrast, cluster
order by dissents desc, contrast
