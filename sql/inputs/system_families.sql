-- Grain: one row per system that has a family.
create table system_families (
    system varchar,
    family varchar
)
