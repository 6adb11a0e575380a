-- Grain: one row per judgment ever stored.
select shown.item, shown.id, shown.system, shown.split, shown.sealed, judgments.*
from judgments
inner join shown_items_history as shown using (revision)
