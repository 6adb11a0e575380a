-- Grain: one row per revision of an item, without the acceptance split unless it was asked for.
select *, item in (select item from sealed) as sealed
from items
where split <> 'acceptance' or (select acceptance from view_options)
