-- Grain: one row per case. Without a cluster column, rows with one id are a cluster, and without ids each row is.
-- slice_none and rating_none keep their lists of columns from being empty.
select
    case_id::integer as case_id,
    criterion::varchar as criterion,
    case when id is null then hash(case_id) else hash(id, system) end as item,
    case when coalesce(cluster, id) is null then hash(case_id) else hash(coalesce(cluster, id)) end as cluster,
    system,
    array_pop_back(list_value(*columns('^slice_'))) as slice_values,
    coalesce(weight::double, 1) as weight,
    case when weight is null and label is null then null else coalesce(weight::double, 1) end as max_weight,
    label,
    resolution,
    case when resolution = 'unresolved' then 'disputed' when label = 'abstain' then 'cannot_tell' end as doubt,
    false as set_apart,
    list_avg(list_value(*columns('^rating_'))) as mean_level,
    null::varchar as kind,
    false as blind,
    weight is not null as sampled,
    null::ubigint as label_hash,
    null::ubigint as asked_hash,
    length(output)::integer as length,
    coalesce(id, 'row ' || __row__) as id,
    input,
    context,
    reference,
    output,
    output_b,
    null::varchar as notes
from labelled_rows
anti join second_showings using (case_id)
