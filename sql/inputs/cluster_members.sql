-- Grain: one row per item to be clustered, in the shape of its listing.
-- `first_part` is the write that first listed it, and null for a new one. `part` is null if it is yet to be listed.
-- Filled from present_members or staged_members.
create table cluster_members (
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
    present boolean,
    part integer,
    written_at timestamp,
    first_part integer
)
