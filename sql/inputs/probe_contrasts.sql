-- Grain: one row per change that a probe makes to an item, naming the variants to compare.
create table probe_contrasts (
    contrast integer,
    twins boolean,
    netted boolean,
    probe varchar,
    arm varchar,
    revision varchar,
    cluster varchar,
    counts varchar,
    toward varchar,
    as_it_is varchar,
    before varchar,
    after varchar,
    control varchar
)
