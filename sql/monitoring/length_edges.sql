-- Grain: one row: where the quintiles of length end, after one edge below them all.
select list_prepend(min(length) - 1, quantile_disc(length, [0.2, 0.4, 0.6, 0.8])) as edges from arrivals
