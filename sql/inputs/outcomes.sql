-- Grain: one row per criterion and outcome of its scale. `passes` is null where there is no pass or fail.
create table outcomes (
    criterion varchar,
    outcome varchar,
    position tinyint,
    decided boolean,
    passes boolean
)
