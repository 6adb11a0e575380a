-- Grain: one row per revision that must not be measured, such as a prompt's own examples.
create table left_out (
    revision varchar
)
