-- Grain: one row per slice and segment that lies in it. Slice 0 is all items.
create table slice_members (
    slice_id integer,
    segment ubigint
)
