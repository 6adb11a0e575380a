-- Grain: one row per cluster and system, over the labelled items of one slice that one judge decided.
-- `system` is a position in $systems. Rows are in order, which fixes the bootstrap's groups.
with systems as (
    select segment, list_position($systems, coalesce(system, $blank)) - 1 as system
    from segments
    inner join slice_members using (segment)
    where slice_id = $slice_id
)

select
    graded.cluster,
    systems.system,
    count(*) as n_items,
    sum(weight) as weight,
    sum(weight * label_passes::int) / sum(weight) as by_labels,
    sum(weight * verdict_passes::int) / sum(weight) as by_judge
from graded
inner join systems using (segment)
where judge = $judge and criterion = $criterion and verdict_passes is not null
group by graded.cluster, systems.system
order by graded.cluster, systems.system
