-- Grain: one row per cluster as it was written, with the name of the oldest that differs from it only in spelling.
-- Kept as a table.
with sightings as (
    select cluster, cluster_key, part from keyed_listings
    union all
    select cluster, cluster_key, null from cluster_members
),

written as (
    select cluster, coalesce(max(cluster_key), cluster) as cluster_key, min(part) as part
    from sightings
    group by cluster
)

select cluster, first_value(cluster) over (partition by cluster_key order by part nulls last, cluster) as name
from written
