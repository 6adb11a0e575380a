-- Grain: one row per row of a compared table, or of its file of labels, with all that tells rows apart.
create table keyed_rows (
    __row__ bigint,
    file varchar,
    id varchar,
    system varchar,
    criterion varchar,
    order_shown varchar,
    trial varchar,
    judge varchar
)
