-- Grain: one row per cluster that holds an item of the development split, or a copy of one, or ever did.
with seen as (
    select cluster, copy_key from keyed_listings where split = 'development'
)

select name as cluster from spellings semi join seen using (cluster)
union
select cluster_name from clusters semi join seen using (copy_key)
