-- Grain: one row per cluster that gains an item and has a split: that of its oldest item.
-- A source set to acceptance draws none after it.
with gaining as (
    select cluster_name from clusters where part is null and split is null
),

listed as not materialized (
    select item, cluster, split, part from keyed_listings where split <> 'acceptance'
    union all
    select item, cluster, split, part
    from keyed_listings
    where split = 'acceptance' and revision in (select revision from items where split_by = 'cluster')
),

spelt as (
    select cluster, name as cluster_name from spellings where name in (select cluster_name from gaining)
),

members as (
    select item, cluster_name, split, first_part from clusters semi join gaining using (cluster_name)
),

candidates as (
    select cluster_name, split, part from listed inner join spelt using (cluster)
    union all
    select cluster_name, listed.split, part from listed inner join members using (item)
    union all
    select cluster_name, split, null from members where first_part is null and split <> 'acceptance'
)

select cluster_name, first(split order by part nulls last, split <> 'development', split desc) as split
from candidates
group by cluster_name
