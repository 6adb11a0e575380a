-- Grain: one row per judge and criterion: its present version.
create table versions (
    judge varchar,
    criterion varchar,
    judge_version varchar
)
