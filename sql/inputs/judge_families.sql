-- Grain: one row per judge in the self-preference grid.
create table judge_families (
    judge varchar,
    family varchar
)
