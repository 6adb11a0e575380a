-- Grain: one row per slice of one criterion.
-- max_weight looks at unlabelled cases too: a failure could have been among those not drawn.
select
    slice_members.slice_id,
    count(*) as items,
    count(label) as labelled,
    count(*) filter (not label_passes) as failures,
    count(*) filter (unknown) as unknown,
    count(*) filter (unresolved) as unresolved,
    count(*) filter (doubtful) as doubtful,
    count(*) filter (excluded) as excluded,
    count(*) filter (set_apart) as set_apart,
    count(*) filter (stale) as stale,
    count(label) filter (by_model) as by_model,
    count(label) filter (not blind) as not_blind,
    count(label) filter (not sampled) as selection_unknown,
    coalesce(max(max_weight), 1) as max_weight,
    coalesce(lower(hex(bit_xor(label_hash) filter (label is not null))), '') as label_set,
    coalesce(lower(hex(bit_xor(asked_hash) filter (label is not null or doubtful or excluded))), '') as asked_set
from cases
inner join slice_members using (segment)
where criterion = $criterion
group by slice_members.slice_id
order by slice_members.slice_id
