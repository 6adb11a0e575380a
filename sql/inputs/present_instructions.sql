-- Grain: one row per judge and criterion: a hash of its present instructions, and its version.
create table present_instructions (
    judge varchar,
    criterion varchar,
    instructions varchar,
    judge_version varchar
)
