-- Grain: the first item of a split for which a call of one judge got no answer; a sealed one only if all are.
select population.id, current_judgments.error, population.item in (select item from sealed) as is_sealed
from current_judgments
inner join population using (revision)
where judge = $judge and error_cause = 'transport' and trial = 0 and claim is null and population.split = $split
order by is_sealed, population.id, criterion
limit 1
