-- Grain: one row per subject and annotator: the answers behind each label. A whole item's subject is its case_id.
-- Filled from stored_votes or table_votes.
create table votes (
    subject ubigint,
    annotator varchar,
    label varchar,
    adjudicates boolean
)
