-- Grain: one row per label cell of a table that is being imported.
create table incoming (
    position bigint,
    row bigint,
    file varchar,
    file_digest varchar,
    id varchar,
    system varchar,
    epoch varchar,
    criterion varchar,
    criterion_version varchar,
    claim varchar,
    annotator varchar,
    label varchar,
    notes varchar,
    kind varchar,
    purpose varchar,
    packet varchar,
    label_source varchar,
    source_version varchar,
    rubric_version bigint,
    blind boolean,
    labelled_at timestamp
)
