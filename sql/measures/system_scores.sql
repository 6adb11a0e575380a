-- Grain: one row per cluster and system, over the labelled items of one slice that one judge decided.
-- `system` is a position in $systems. The low byte of `cluster` is left free for it.
with systems as (
    select segment, list_position($systems, coalesce(system, $blank)) - 1 as system
    from segments
    inner join slice_members using (segment)
    where slice_id = $slice_id
)

select
    focused.cluster - focused.cluster % 256::ubigint as cluster,
    systems.system,
    count(*) as n_items,
    sum(weight) as weight,
    sum(weight * label_passes::int) / sum(weight) as by_labels,
    sum(weight * verdict_passes::int) / sum(weight) as by_judge
from focused
inner join systems using (segment)
where verdict_passes is not null
group by focused.cluster, systems.system
