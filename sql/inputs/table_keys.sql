-- Grain: one row per row of a compared table, with what the two are matched on.
create table table_keys (
    position bigint,
    __row__ bigint,
    file varchar,
    id varchar,
    system varchar,
    criterion varchar
)
