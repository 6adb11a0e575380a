-- Grain: one row per row of a compared table's file of labels, with what the two are matched on.
create table label_keys (
    position bigint,
    __row__ bigint,
    file varchar,
    id varchar,
    system varchar,
    criterion varchar
)
