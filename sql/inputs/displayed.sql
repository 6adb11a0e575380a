-- Grain: one row per revision and criterion that is put before a person beside a verdict.
-- Filled from open_half or named_items.
create table displayed (
    revision varchar,
    criterion varchar
)
