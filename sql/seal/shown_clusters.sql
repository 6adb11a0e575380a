-- Grain: one row per present cluster and criterion for which any of its items was shown, with the first such part.
-- An item is also found by a cluster that it once had, so neither a new id nor a new cluster column makes it unseen.
with clusters_ever as (
    select item, cluster from listings
    union
    select item, cluster from population
),

touched as (
    select item, criterion, part from showings
    union all
    select clusters_ever.item, showings.criterion, showings.part from showings inner join clusters_ever using (cluster)
)

select population.cluster, touched.criterion, min(touched.part) as part
from touched
inner join population using (item)
group by population.cluster, touched.criterion
