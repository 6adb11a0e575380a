-- Grain: one row per item ever ingested: the last that its source said of it.
with superseded as (
    select item, max(part) as part from listings group by item having count(*) > 1
)

select listings.*
from listings
left join superseded using (item)
where superseded.part is null or superseded.part = listings.part
