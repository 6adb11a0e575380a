-- Grain: one row per staged row that is new or has changed, or whose listing is older than the keys that cluster it.
-- Only these get keys, which are slow to make. `part` is null unless the item's listing stands as it is.
-- Kept as a table.
with compared as (
    select
        staged.*,
        coalesce(earlier.split, staged.forced_split) as split,
        coalesce(relisted.first_part, earlier.part) as first_part,
        case
            when earlier.present
                and (staged.revision, staged.file, staged.system_b, staged.cluster, staged.slices, staged.time)
                is not distinct from
                (earlier.revision, earlier.file, earlier.system_b, earlier.cluster, earlier.slices, earlier.time)
            then earlier.part
        end as part,
        coalesce(earlier.cluster_key, earlier.copy_key) is not null as has_keys
    from staged
    left join latest_listings as earlier using (item)
    left join relisted using (item)
)

select
    item, revision, source, file, id, system, system_b, epoch, cluster,
    case when coalesce(cluster_text, input) is not null then name_of([plain(coalesce(cluster_text, input))]) end
        as cluster_key,
    copy_key_of(by_output, input, coalesce(output, blank_output), output_b, context, reference, messages) as copy_key,
    split, slices, time, length(output)::integer as length, true as present, part, null::timestamp as written_at, first_part
from compared
where part is null or not has_keys
