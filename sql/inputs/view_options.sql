-- Grain: one row: whether the views show the acceptance split, and the names of the slice columns.
create table view_options (
    acceptance boolean,
    slice_columns varchar[]
)
