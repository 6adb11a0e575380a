-- Grain: one row per source in requal.yaml. One that `retains` keeps the items that have left its files.
create table configured_sources (
    source varchar,
    retains boolean
)
