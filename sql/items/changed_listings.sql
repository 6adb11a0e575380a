-- Grain: one row per item that is new, has changed, or has left its source.
-- A split is that of the item's first revision, else that of its cluster, and only then drawn.
with changed as (
    select
        staged.item, staged.revision, staged.source, staged.file, staged.id, staged.system, staged.system_b,
        staged.epoch, staged.cluster, staged.cluster_key, staged.copy_key, staged.slices, staged.time,
        length(staged.output) as length,
        true as present,
        uniform($seed, 'split', clusters.cluster) as draw,
        coalesce(
            earlier.split,
            staged.forced_split,
            cluster_splits.split,
            case
                when draw < $development then 'development'
                when draw < 1 - $acceptance then 'qualification'
                else 'acceptance'
            end
        ) as split
    from staged
    inner join clusters using (item)
    left join latest_listings as earlier using (item)
    left join cluster_splits on clusters.cluster = cluster_splits.cluster
    where earlier.present is not true
        or (staged.revision, staged.file, staged.system_b, staged.cluster, staged.slices, staged.time)
        is distinct from (earlier.revision, earlier.file, earlier.system_b, earlier.cluster, earlier.slices, earlier.time)
),

gone as (
    select * exclude (part, written_at) replace (false as present)
    from latest_listings
    anti join staged using (item)
    where present and list_contains($replaced, [source, file])
)

select * exclude (draw) from changed
union all by name
select * from gone
