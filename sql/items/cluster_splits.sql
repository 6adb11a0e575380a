-- Grain: one row per cluster that has a split: that of its oldest item. A source set to acceptance draws none after it.
with listed as (
    select keyed_listings.item, keyed_listings.cluster, keyed_listings.split, keyed_listings.part
    from keyed_listings
    inner join items using (revision)
    where keyed_listings.split <> 'acceptance' or items.split_by = 'cluster'
),

candidates as (
    select name as cluster, split, part from listed inner join spellings using (cluster)
    union all
    select clusters.cluster, split, part from listed inner join clusters using (item)
    union all
    select clusters.cluster, forced_split, null
    from staged
    inner join clusters using (item)
    where first_part is null and forced_split <> 'acceptance'
)

select cluster, first(split order by part nulls last, split <> 'development', split desc) as split
from candidates
group by cluster
