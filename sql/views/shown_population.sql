-- Grain: one row per item as it now stands, without the acceptance split unless it was asked for.
select *, item in (select item from sealed) as sealed
from population
where split <> 'acceptance' or (select acceptance from view_options)
