-- Grain: one row per row of a compared table that has a column of judges, with label_N for each label column.
create table long_rows (
    case_id bigint,
    __row__ bigint,
    file varchar,
    id varchar,
    system varchar,
    criterion varchar,
    order_shown varchar,
    trial varchar,
    label_0 varchar
)
