-- Grain: one row per text that several of `cluster_members` hold, with the cluster of the oldest.
-- Kept as a table.
select copy_key, first(name order by first_part nulls last, name) as name
from cluster_members
semi join (select copy_key from cluster_members group by copy_key having count(*) > 1) using (copy_key)
inner join spellings using (cluster)
group by copy_key
