-- Grain: the first item of a split for which a call of one judge got no answer.
select population.id, current_judgments.error
from current_judgments
inner join population using (revision)
where judge = $judge and error_cause = 'transport' and trial = 0 and claim is null and population.split = $split
order by population.id, criterion
limit 1
