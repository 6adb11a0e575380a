-- Grain: one row per combination of slice values and system among the items to score.
select segment, any_value(slice_values) as slice_values, any_value(system) as system
from scored_items
group by segment
order by segment
