-- Grain: one row per combination of slice values and system. A slice is a set of segments.
-- Kept as a table.
select hash(slice_values, system) as segment, any_value(slice_values) as slice_values, any_value(system) as system
from case_rows
group by segment
