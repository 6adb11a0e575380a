-- Grain: one row per combination of slice values and system among the items to score.
select distinct slice_values, system from population where split = 'acceptance'
