-- Grain: one row per revision and criterion that is put before a person beside a verdict.
-- Filled from open_half.
create table displayed (
    revision varchar,
    criterion varchar
)
