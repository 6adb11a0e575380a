-- Grain: one row per annotation, corrections included.
select shown.id, shown.system, shown.split, shown.sealed, annotations.*
from annotations
inner join shown_items_history as shown using (revision)
