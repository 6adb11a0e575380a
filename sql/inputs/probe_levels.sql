-- Grain: one row per outcome of the probed criterion, with its place on the scale from 0 to 1.
create table probe_levels (
    outcome varchar,
    level double,
    passes boolean,
    decided boolean
)
