-- Grain: one row. It counts the labelled items of sources no longer configured, unless a labelled item has their id.
with labelled as (
    select item, source, id from latest_listings semi join annotations using (item)
)

select count(*) as n_items
from labelled
where not list_contains($sources, source)
    and id not in (select id from labelled where list_contains($sources, source))
