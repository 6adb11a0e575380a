-- Grain: one row per case of a compared table. It has a column slice_N for each slice, and for each column of labels
-- label_N and, on an ordinal scale, rating_N.
create table item_rows (
    case_id bigint,
    __row__ bigint,
    id varchar,
    system varchar,
    criterion varchar,
    cluster varchar,
    weight double,
    input varchar,
    context varchar,
    reference varchar,
    output varchar,
    output_b varchar,
    order_shown varchar,
    trial varchar,
    label_0 varchar,
    slice_none varchar,
    rating_none double
)
