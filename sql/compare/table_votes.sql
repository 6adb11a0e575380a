-- Grain: one row per case and label column that is filled.
select subject, annotator::varchar as annotator, label, false as adjudicates from vote_rows where label is not null
