-- Grain: one row per slice value, system and band of length: its share of the items that came after write $after.
-- With $clusters, only the shortest recent window that holds so many counts, and there is no row if none does.
with later as (
    select cluster, arrived_at, slice_values, system, length from arrivals where arrived_in > $after
),

opening as (
    select max(arrived_at) as opened_at from later group by cluster
    qualify row_number() over (order by opened_at desc) = $clusters::bigint
),

recent as (
    select * from later where $clusters::bigint is null or arrived_at >= (select opened_at from opening)
),

facets as (
    select unnest($columns::varchar[]) as facet, lower(unnest(slice_values)) as value from recent
    union all
    select 'system', system from recent
    union all
    select '', len(list_filter($edges::bigint[], lambda edge: edge < length))::varchar from recent
)

select
    facet,
    coalesce(nullif(value, ''), '(blank)') as part,
    count(*) / (select count(*) from recent) as share,
    (select count(distinct cluster) from recent) as n_clusters
from facets
group by facet, part
order by facet, part
