-- Grain: as `former_cases`, for one judge. Each weighs what a label in its segment does now.
-- Segment 0 is for those whose own segment has no items left: they count in the pooled figures alone.
with placed as (
    select
        former_labels.*,
        hash(coalesce(population.cluster, latest_listings.cluster)) as cluster,
        hash(list_transform($slice_columns::varchar[], lambda name: slices[name]), latest_listings.system) as segment
    from former_labels
    inner join latest_listings using (item)
    left join population using (item)
),

usual as (
    select criterion, segment, avg(weight) filter (label is not null) as weight
    from cases
    group by grouping sets ((criterion, segment), (criterion))
)

select
    $judge as judge, placed.criterion, placed.cluster, coalesce(own.segment, 0) as segment,
    coalesce(own.weight, pooled.weight, 1) as weight, placed.label, worst_verdicts.verdict
from placed
inner join worst_verdicts using (revision, criterion)
left join usual as own on placed.criterion = own.criterion and placed.segment = own.segment
left join usual as pooled on placed.criterion = pooled.criterion and pooled.segment is null
