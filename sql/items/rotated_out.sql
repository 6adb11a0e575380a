-- Grain: one row. It counts the labelled items that have left a source which is still configured.
select count(*) as n_items
from latest_listings
semi join annotations using (item)
anti join population using (item)
where list_contains($sources, source)
