-- Grain: one row per listing, with the keys that cluster it.
select * from listings where cluster_key is not null or copy_key is not null
union all
select * from late_keys
