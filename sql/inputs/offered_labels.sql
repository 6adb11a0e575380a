-- Grain: one row per label of the tables on their way in. `unnamed` says that only its file's name tells who made it.
create table offered_labels (
    file varchar,
    file_digest varchar,
    annotator varchar,
    unnamed boolean,
    item varchar,
    criterion varchar,
    claim varchar,
    label varchar
)
