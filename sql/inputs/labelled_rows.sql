-- Grain: one row per row of `item_rows`, with its label and how that was resolved.
-- Filled from rows_with_majority or rows_with_one_label.
create table labelled_rows (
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
    rating_none double,
    label varchar,
    resolution varchar
)
