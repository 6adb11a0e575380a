-- Grain: one row per case and label column that is filled.
select subject, annotator::varchar as annotator, label, false as adjudicates
from vote_rows
anti join second_showings on subject = case_id
where label is not null
