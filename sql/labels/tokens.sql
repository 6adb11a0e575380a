-- Grain: one row per assignment on the packets that `wanted_tokens` are from.
select token, packet, purpose, annotator, item, revision, criterion, claim, criterion_version, rubric_version, order_shown
from assignments
where packet in (select packet from assignments semi join wanted_tokens using (token))
