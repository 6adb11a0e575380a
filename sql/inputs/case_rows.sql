-- Grain: one row per item and criterion, labelled or not. Every measure starts here, in `compare` and in a run.
-- `item` is shared by the rows that show one item again. The columns from `id` on are only for display.
-- Filled from stored_cases or table_cases.
create table case_rows (
    case_id ubigint,
    criterion varchar,
    item varchar,
    revision varchar,
    cluster varchar,
    system varchar,
    slice_values varchar[],
    high_risk boolean,
    weight double,
    max_weight double,
    label varchar,
    resolution varchar,
    doubt varchar,
    set_apart boolean,
    mean_level double,
    kind varchar,
    blind boolean,
    sampled boolean,
    label_hash ubigint,
    asked_hash ubigint,
    length integer,
    id varchar,
    input varchar,
    context varchar,
    reference varchar,
    output varchar,
    output_b varchar,
    notes varchar
)
