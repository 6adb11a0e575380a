-- Grain: one row per item of the configured sources.
with present as (
    select item from latest_listings
    where list_contains($sources, source) and (present or list_contains($retained::varchar[], source))
)

select * from listed_members semi join present using (item)
