-- Grain: one row per row of the sources: its revision, and a column recorded_... for each part of a recorded verdict.
-- Filled from staged_recorded.
create table recorded (
    revision varchar,
    recorded_none varchar
)
