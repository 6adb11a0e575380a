-- The item that $id names, unless it is sealed or of the acceptance split,
-- or without an id the first, of the development split if any.
select revision, id, system, high_risk
from population
where split <> 'acceptance' and id = coalesce($id::varchar, id) and coalesce(system = $system::varchar, $system is null)
    and item not in (select item from sealed)
order by split, id, system
limit 1
