-- Grain: one row per assignment that `wanted` names.
select token, packet, purpose, annotator, item, revision, criterion, claim, criterion_version, rubric_version, order_shown
from assignments
semi join wanted using (token)
