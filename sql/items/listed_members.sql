-- Grain: one row per item ever ingested, with its latest keys and the write that first listed it.
with spans as (
    select item, min(part) as first_part, max(part) as part from listings group by item
)

select item, cluster, cluster_key, copy_key, first_part
from keyed_listings
inner join spans using (item, part)
