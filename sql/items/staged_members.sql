-- Grain: one row per item that is staged, or was ever ingested.
-- Kept as a table.
select item, staged.cluster, staged.cluster_key, staged.copy_key, listed_members.first_part
from staged
left join listed_members using (item)
union all
select item, cluster, cluster_key, copy_key, first_part from listed_members anti join staged using (item)
