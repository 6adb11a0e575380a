-- Grain: one row per item of the measured split and criterion, as `case_rows` is, less the item's texts.
-- A qualification item whose cluster touches development is set apart: a judge may have been tuned on its copy.
-- Kept as a table.
select
    hash(population.item, criteria.id) as case_id,
    criteria.id as criterion,
    population.item,
    population.revision,
    population.cluster,
    population.system,
    population.slice_values,
    population.high_risk,
    case when doubtful.sampled is false then 1 else coalesce(weights.weight, 1) end as weight,
    weights.weight as max_weight,
    labels.label,
    labels.resolution,
    doubtful.doubt,
    population.is_apart and (population.item, criteria.id) in (select (item, criterion) from labels) as set_apart,
    labels.mean_level,
    labels.kind,
    labels.blind,
    labels.sampled,
    ('0x' || name_of([population.revision, labels.label]))::ubigint as label_hash,
    ('0x' || name_of([population.revision]))::ubigint as asked_hash,
    population.length,
    population.id,
    labels.notes
from (select *, split = 'qualification' and touches_development as is_apart from population) as population
cross join criteria
left join (select * from labels where claim is null) as labels
    on population.item = labels.item and criteria.id = labels.criterion and not population.is_apart
left join doubtful on population.item = doubtful.item and criteria.id = doubtful.criterion and not population.is_apart
left join weights on population.item = weights.item and criteria.id = weights.criterion
where population.split = (select split from measured_split)
    and population.revision not in (select revision from left_out)
