-- Grain: one row per case. Only numbers, so that a million fit in little memory.
-- `label` is a position on the scale, and null unless the label can enter an estimate.
-- Kept as a table.
select
    case_rows.case_id,
    case_rows.criterion,
    hash(case_rows.item) as item,
    hash(case_rows.cluster) as cluster,
    hash(case_rows.slice_values, case_rows.system) as segment,
    case_rows.weight,
    case_rows.max_weight,
    outcomes.position as label,
    outcomes.passes as label_passes,
    case_rows.mean_level,
    case_rows.length,
    case_rows.label is not distinct from 'abstain' as unknown,
    case_rows.doubt is not distinct from 'disputed' as unresolved,
    coalesce(case_rows.doubt <> 'excluded', false) as doubtful,
    case_rows.doubt is not distinct from 'excluded' as excluded,
    case_rows.set_apart,
    case_rows.resolution is not distinct from 'stale' as stale,
    case_rows.kind is not distinct from 'model' as by_model,
    coalesce(case_rows.blind, false) as blind,
    coalesce(case_rows.sampled, false) as sampled,
    case_rows.label_hash,
    case_rows.asked_hash
from case_rows
left join outcomes
    on case_rows.criterion = outcomes.criterion and case_rows.label = outcomes.outcome and outcomes.decided
