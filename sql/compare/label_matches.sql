-- Grain: one row per row of the labels file and row of the table that it fits.
select
    labels.position as label_position,
    items.position as table_position,
    hash(items.system, items.criterion) as item
from label_keys as labels
inner join table_keys as items
    on labels.id = items.id
    and labels.system is not distinct from (case when $by_system then items.system end)
    and labels.criterion is not distinct from (case when $by_criterion then items.criterion end)
