-- Grain: one row per item as it now stands.
select
    item, revision, shown.source, shown.id, shown.system, shown.system_b, shown.epoch, shown.cluster, shown.split, shown.sealed,
    map((select slice_columns from view_options), shown.slice_values) as slices,
    shown.high_risk, shown.time,
    items.input, items.output, items.output_b, items.context, items.reference, items.messages, items.claims
from shown_population as shown
inner join items using (item, revision)
