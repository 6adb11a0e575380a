-- Grain: one row per answer or skip on the labelling server. A null label on an answer clears it.
create table journal (
    event varchar,
    token varchar,
    packet varchar,
    purpose varchar,
    annotator varchar,
    item varchar,
    revision varchar,
    criterion varchar,
    claim varchar,
    criterion_version varchar,
    rubric_version bigint,
    order_shown varchar,
    label varchar,
    notes varchar,
    kind varchar,
    recorded_at timestamp,
    file varchar
)
