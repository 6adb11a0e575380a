-- Grain: one row per item to be clustered. `first_part` is the write that first listed it, and null for a new one.
-- Filled from present_members or staged_members.
create table cluster_members (
    item varchar,
    cluster varchar,
    cluster_key varchar,
    copy_key varchar,
    first_part integer
)
