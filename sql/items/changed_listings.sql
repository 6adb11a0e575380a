-- Grain: one row per item that is new, has changed, or has left its source.
-- A split is that of the item's first revision, else that of its source or its cluster, and only then drawn.
with changed as (
    select
        clusters.* exclude (split, part, written_at, first_part, cluster_name),
        uniform($seed, 'split', cluster_name) as draw,
        coalesce(
            clusters.split,
            cluster_splits.split,
            case
                when draw < $development then 'development'
                when draw < 1 - $acceptance then 'qualification'
                else 'acceptance'
            end
        ) as split
    from clusters
    left join cluster_splits using (cluster_name)
    where part is null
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
