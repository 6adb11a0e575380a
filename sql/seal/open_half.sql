-- Grain: one row per labelled qualification item that is not sealed, for each of $criteria. In the shape of `displayed`.
select distinct population.revision, labels.criterion
from labels
inner join population using (item)
anti join sealed using (item)
where population.split = 'qualification' and list_contains($criteria::varchar[], labels.criterion)
