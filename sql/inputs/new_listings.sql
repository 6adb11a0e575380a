-- Grain: one row per item that is new, has changed or has left its source, and is not stored yet.
-- Filled from changed_listings or no_listings.
create table new_listings (
    item varchar,
    revision varchar,
    source varchar,
    file varchar,
    id varchar,
    system varchar,
    system_b varchar,
    epoch varchar,
    cluster varchar,
    cluster_key varchar,
    copy_key varchar,
    split varchar,
    slices map(varchar, varchar),
    time timestamp,
    length integer,
    present boolean
)
