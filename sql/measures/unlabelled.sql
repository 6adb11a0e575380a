-- Grain: one row per qualification item and criterion that has no label, and that the labels can speak for.
-- Once labels come from a sample, that leaves out the items that arrived after it, as none of them could be drawn.
with answered as (
    select item, criterion, sampled from labels where claim is null and resolution <> 'stale'
)

select population.item, population.revision, population.high_risk, criteria.id as criterion
from population
cross join criteria
anti join answered on population.item = answered.item and criteria.id = answered.criterion
anti join doubtful on population.item = doubtful.item and criteria.id = doubtful.criterion
where population.split = 'qualification' and not population.touches_development and (
    population.item in (select item from samples) or criteria.id not in (select criterion from answered where sampled)
)
