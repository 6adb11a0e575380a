-- Grain: one row per labelled case of a compared table.
-- Filled from majority_labels or only_votes.
create table table_labels (
    subject bigint,
    label varchar,
    resolution varchar
)
