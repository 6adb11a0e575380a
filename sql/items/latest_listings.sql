-- Grain: one row per item ever ingested: the last that its source said of it.
select listings.*
from listings
left join relisted using (item)
where last_part is null or last_part = part
