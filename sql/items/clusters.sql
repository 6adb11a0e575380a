-- Grain: one row per item of `cluster_members`, with the `cluster_name` that it counts under.
-- A copy joins the cluster of the oldest copy.
-- The rest of its own cluster stays behind, or one stock answer would chain all clusters into one.
select cluster_members.*, coalesce(copy_clusters.name, spellings.name) as cluster_name
from cluster_members
inner join spellings using (cluster)
left join copy_clusters using (copy_key)
