-- Grain: one row per qualification item of the half that a hash seals, unsealed since or not.
-- The hash is of the cluster at first sight and takes no seed from the config, so no edit can deal the halves again.
-- Where clusters have merged, one sealed item seals the others.
-- Kept as a table.
with drawn as (
    select item from items group by item having uniform(0, 'seal', arg_min(cluster, part)) < 0.5
),

qualification as (
    select item, cluster from population where split = 'qualification'
)

select item
from qualification
where cluster in (select cluster from qualification semi join drawn using (item))
