-- Grain: one row per row of the table, in its order.
select matches.label_position
from table_keys
left join label_matches as matches on table_keys.position = matches.table_position
order by table_keys.position
