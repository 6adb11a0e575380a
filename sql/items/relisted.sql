-- Grain: one row per item that has several listings, with the first and the last write of them. Most items have one.
-- Kept as a table.
select item, min(part) as first_part, max(part) as last_part
from listings
group by item
having count(*) > 1
