-- Grain: one row: the split that is being measured.
create table measured_split (
    split varchar
)
