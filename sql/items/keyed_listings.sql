-- Grain: one row per listing, with the keys that cluster it. Listings older than the keys get them from their text.
-- Kept as a table.
with unkeyed as (
    select item, revision, cluster, split, part from listings where cluster_key is null and copy_key is null
)

select item, revision, cluster, cluster_key, copy_key, split, part
from listings
where cluster_key is not null or copy_key is not null
union all
select
    unkeyed.item, revision, unkeyed.cluster,
    case when input is not null and unkeyed.cluster = name_of([input]) then name_of([plain(input)]) end,
    copy_key_of(
        input is null and unkeyed.cluster = name_of([id]), input, output, output_b, context, reference, messages
    ),
    unkeyed.split, unkeyed.part
from unkeyed
inner join items using (revision)
