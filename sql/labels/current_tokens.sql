-- Grain: one row per assignment that was made under one of these codebook $versions.
select packet, purpose, annotator, item, revision, criterion, claim, criterion_version, rubric_version, order_shown
from assignments
where list_contains($versions::varchar[], criterion_version)
