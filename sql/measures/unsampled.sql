-- Grain: one row per criterion that has both unlabelled cases and labels that were not sampled.
select criterion from case_labels group by criterion
having bool_or(label is not null and not sampled) and bool_or(label is null and doubt is null)
