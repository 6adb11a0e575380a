-- Grain: as `former_cases`, for one judge. Each weighs what a label in its segment does now.
-- Segment 0 is for those whose own segment has no items left: they count in the pooled figures alone.
-- Each text counts once, and a failure that was caught not at all if it still stands under another id.
with placed as (
    select
        former_labels.*,
        coalesce(keys.copy_key, former_labels.revision) as copy_key,
        hash(coalesce(population.cluster, latest_listings.cluster)) as cluster,
        hash(list_transform($slice_columns::varchar[], lambda name: slices[name]), latest_listings.system) as segment
    from former_labels
    inner join latest_listings using (item)
    left join population using (item)
    left join (select distinct revision, copy_key from keyed_listings) as keys on former_labels.revision = keys.revision
),

usual as (
    select criterion, segment, avg(weight) filter (label is not null) as weight
    from cases
    group by grouping sets ((criterion, segment), (criterion))
)

select
    $judge as judge, placed.criterion, placed.cluster, coalesce(own.segment, 0) as segment,
    coalesce(own.weight, pooled.weight, 1) as weight, placed.label, former_verdicts.verdict
from placed
inner join former_verdicts using (revision, criterion)
left join outcomes as said on placed.criterion = said.criterion and former_verdicts.verdict = said.outcome
left join usual as own on placed.criterion = own.criterion and placed.segment = own.segment
left join usual as pooled on placed.criterion = pooled.criterion and pooled.segment is null
where coalesce(said.passes, former_verdicts.verdict <> placed.label, true) or not exists (
    select 1 from labelled_texts as standing
    where standing.copy_key = placed.copy_key and standing.criterion = placed.criterion and standing.label = placed.label
)
qualify row_number() over (
    partition by placed.copy_key, placed.criterion, placed.label, former_verdicts.verdict, own.segment order by revision
) = 1
