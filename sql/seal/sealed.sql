-- Grain: one row per item that is counted but never shown.
select item, population.revision
from sealed_half
inner join population using (item)
where item not in (select item from showings where occasion = 'unsealing')
