-- Grain: one row per revision in `wanted_revisions`.
select revision, input, output, output_b, context, reference, messages, claims
from items
semi join wanted_revisions using (revision)
