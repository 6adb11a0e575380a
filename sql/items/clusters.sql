-- Grain: one row per item of `cluster_members`, with its cluster. A copy joins the cluster of the oldest copy.
-- The rest of its own cluster stays behind, or one stock answer would chain all clusters into one.
-- Kept as a table.
select
    item,
    copy_key,
    first_part,
    first_value(name) over (partition by coalesce(copy_key, item) order by first_part nulls last, name) as cluster
from cluster_members
inner join spellings using (cluster)
