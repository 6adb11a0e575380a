-- Grain: one row.
select coalesce(min(annotator) <> max(annotator), false) as has_second_labeller from votes
