-- Grain: one row per item of the measured split and criterion, in the shape of `case_rows`.
select
    hash(population.item, criteria.id) as case_id,
    criteria.id as criterion,
    population.item,
    population.revision,
    population.cluster,
    population.system,
    population.slice_values,
    population.high_risk,
    weights.weight,
    weights.weight as max_weight,
    labels.label,
    labels.resolution,
    labels.mean_level,
    labels.kind,
    labels.blind,
    labels.sampled,
    ('0x' || name_of([population.revision, labels.label]))::ubigint as label_hash,
    population.length,
    population.id,
    items.input,
    items.output,
    items.output_b,
    labels.notes
from population
cross join criteria
left join items using (revision)
left join (select * from labels where claim is null) as labels
    on population.item = labels.item and criteria.id = labels.criterion
left join weights on population.item = weights.item and criteria.id = weights.criterion
where population.split = (select split from measured_split)
    and population.revision not in (select revision from left_out)
