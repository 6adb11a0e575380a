-- Grain: one row per item outside the acceptance split, with the write of the items table that brought its text.
select population.*, coalesce(population.time, population.listed_at) as arrived_at, items.part as arrived_in
from population
inner join items using (revision)
where population.split <> 'acceptance'
