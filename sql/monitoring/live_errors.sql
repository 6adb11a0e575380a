-- Grain: one row per measure: the sums over clusters of one judge's errors on the $most items looked at last.
-- These are the reviews of unlabelled items, and the labels of items that came after write $after. A review of a
-- labelled item is left out, as it was picked for being a disagreement. So are a label source's corrections.
-- So is the development sample, which favours what judges fail and would hide their false passes.
with looked_at as (
    select revision, arg_max_null(label, part) as label, max(labelled_at) as labelled_at
    from annotations
    anti join labels using (item, criterion)
    where purpose = 'review' and label_source is null
        and criterion = $criterion and criterion_version = $codebook and claim is null
    group by revision
    union all
    select revision, label, labelled_at
    from labels
    semi join (select item from arrivals where arrived_in > $after) using (item)
    where criterion = $criterion and claim is null
        and not (sampled and item in (select item from population where split = 'development'))
),

recent as (
    select
        cluster,
        case when $pairwise then 'agreement'
            when list_contains($failing::varchar[], label) then 'false_pass' else 'false_block' end as measure,
        case when $pairwise then label <> verdict
            else list_contains($failing::varchar[], label) <> list_contains($failing::varchar[], verdict) end as wrong
    from looked_at
    inner join arrivals using (revision)
    inner join current_judgments using (revision)
    where judge = $judge and criterion = $criterion and trial = 0 and claim is null
        and label <> 'abstain' and verdict not in ('abstain', 'error')
    order by labelled_at desc, arrived_at desc, revision
    limit $most
),

clusters as (
    select measure, count(*) filter (wrong) as n_wrong, count(*) filter (not wrong) as n_right
    from recent
    group by measure, cluster
)

select
    measure,
    sum(n_wrong)::double as events,
    sum(n_wrong ** 2) as events_squared,
    sum(n_right)::double as others,
    sum(n_right ** 2) as others_squared,
    sum((n_wrong + n_right) ** 2) / sum(n_wrong + n_right) as unseen
from clusters
group by measure
order by measure desc
