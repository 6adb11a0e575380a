-- Grain: one row per item ever ingested: its latest listing, with its keys and the write that first listed it.
select keyed_listings.*, coalesce(first_part, part) as first_part
from keyed_listings
left join relisted using (item)
where last_part is null or last_part = part
