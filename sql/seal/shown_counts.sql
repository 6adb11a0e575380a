-- Grain: one row: how much is on record as shown, and whether a new store would seal much of that again.
-- It would after an unsealing, an upgrade or a change of clusters.
select
    count(*) as n_shown,
    count(*) filter (uniform(0, 'seal', population.cluster) < 0.5 and population.item is not null) > 0.05 * count(*)
        as is_seal_broken
from showings
left join population using (item)
