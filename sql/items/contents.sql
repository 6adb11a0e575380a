-- Grain: one row per revision in `wanted`.
select revision, input, output, output_b, context, reference, messages, claims
from items
semi join wanted using (revision)
