-- Grain: one row per subject and annotator, in the shape of `votes`.
select subject, annotator, label, adjudicates from counted_votes
