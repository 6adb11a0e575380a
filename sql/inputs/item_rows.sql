-- Grain: one row per case of a compared table. It also has a column slice_N for each slice, and on an ordinal scale a
-- column rating_N for each column of labels.
create table item_rows (
    case_id bigint,
    __row__ bigint,
    id varchar,
    system varchar,
    criterion varchar,
    cluster varchar,
    weight double,
    output varchar,
    order_shown varchar,
    slice_none varchar,
    rating_none double
)
