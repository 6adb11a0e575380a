-- Grain: one row per assignment of one purpose whose text and codebook are still the present ones.
select
    assignments.token, assignments.packet, assignments.annotator, assignments.revision, assignments.criterion,
    assignments.claim, assignments.order_shown
from assignments
semi join population using (revision)
semi join criteria on assignments.criterion = criteria.id and assignments.criterion_version = criteria.version
where purpose = $purpose
