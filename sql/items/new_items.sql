-- Grain: one row per revision that the store does not hold yet.
select
    staged.revision, staged.item, staged.source, staged.id, staged.system, staged.epoch, staged.cluster,
    new_listings.split,
    case when staged.forced_split is null then 'cluster' else 'source' end as split_by,
    staged.input, staged.output, staged.output_b, staged.context, staged.reference, staged.messages, staged.claims
from staged
inner join new_listings using (item)
anti join items on staged.revision = items.revision
