-- Grain: one row per qualification item of the half that a hash seals, unsealed since or not.
-- The hash is of the cluster as first seen, and takes no seed from the config. A cluster goes by its oldest item.
-- An item that has changed cluster, or left the sources, also keeps the seal that it drew itself.
-- Kept as a table.
with first_sight as (
    select item, min((part, cluster)) as seen, min(cluster) <> max(cluster) as moved
    from listings
    where split = 'qualification'
    group by item
),

placed as (
    select item, seen, moved, population.cluster, min(seen) over (partition by population.cluster) as oldest
    from first_sight
    left join population using (item)
)

select item
from placed
where (cluster is not null and uniform(0, 'seal', oldest[2]) < 0.5)
    or ((moved or cluster is null) and uniform(0, 'seal', seen[2]) < 0.5)
