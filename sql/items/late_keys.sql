-- Grain: one row per listing that is older than the keys which cluster it. It gets them from its text.
-- Kept as a table.
select listings.* replace (
    case when input is not null and listings.cluster = name_of([input]) then name_of([plain(input)]) end as cluster_key,
    copy_key_of(
        input is null and listings.cluster = name_of([items.id]), input, output, output_b, context, reference, messages
    ) as copy_key
)
from listings
inner join items using (revision)
where cluster_key is null and copy_key is null
