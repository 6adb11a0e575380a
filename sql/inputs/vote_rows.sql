-- Grain: one row per case and label column of a compared table.
create table vote_rows (
    subject bigint,
    annotator varchar,
    label varchar
)
