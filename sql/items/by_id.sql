-- The items outside the acceptance split that $id names, or without one the first, of the development split if any.
select revision, id, system, high_risk
from population
where split <> 'acceptance' and id = coalesce($id::varchar, id) and coalesce(system = $system::varchar, $system is null)
order by split, id, system
limit 1
