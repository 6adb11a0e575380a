-- Grain: one row per qualification item of the half that a hash seals, unsealed since or not.
-- The hash is of the cluster that the oldest item of the cluster was first seen in, and takes no seed from the config.
-- Kept as a table.
with first_sight as (
    select item, min((part, cluster)) as seen from items group by item
),

qualification as (
    select item, cluster from population where split = 'qualification'
),

sealed_clusters as (
    select cluster
    from qualification
    inner join first_sight using (item)
    group by cluster
    having uniform(0, 'seal', min(seen)[2]) < 0.5
)

select item from qualification semi join sealed_clusters using (cluster)
