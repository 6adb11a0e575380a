-- Grain: one row per revision of an item, without the acceptance split unless it was asked for.
select * from items where split <> 'acceptance' or (select acceptance from view_options)
