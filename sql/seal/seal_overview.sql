-- Grain: one row: the labelled items of the sources that are sealed.
select count(distinct item) as n_sealed from labels semi join sealed using (item)
