-- Grain: one row per row of a source's file, under requal's own names.
-- It also has a column slice_N for each slice, and recorded_... for each part of a recorded verdict.
create table source_rows (
    __row__ bigint,
    id varchar,
    system varchar,
    system_b varchar,
    epoch varchar,
    input varchar,
    output varchar,
    output_b varchar,
    context varchar,
    reference varchar,
    messages varchar,
    claims varchar,
    cluster varchar,
    time varchar,
    slice_none varchar,
    recorded_none varchar
)
