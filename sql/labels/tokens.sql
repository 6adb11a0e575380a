-- Grain: one row per assignment that `wanted_tokens` names.
select token, packet, purpose, annotator, item, revision, criterion, claim, criterion_version, rubric_version, order_shown
from assignments
semi join wanted_tokens using (token)
