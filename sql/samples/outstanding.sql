-- Grain: one row per selected item and criterion that has no live label and is not excluded, in a shuffled order.
-- A model's label answers only a packet that it came back on.
select population.item, population.revision, criteria.id as criterion, population.split
from population
cross join criteria
anti join (
    select * from labels where claim is null and resolution <> 'stale' and (sampled or kind <> 'model')
) as live
    on population.item = live.item and criteria.id = live.criterion
anti join (select * from doubtful where doubt = 'excluded') as excluded
    on population.item = excluded.item and criteria.id = excluded.criterion
where population.item in (select item from samples where selected)
order by uniform($seed, 'order', population.item), criteria.id
