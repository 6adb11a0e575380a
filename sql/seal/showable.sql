-- Grain: one row per qualification item that is not sealed, for each of $criteria. In the shape of `displayed`.
select revision, unnest($criteria::varchar[]) as criterion
from population
anti join sealed using (item)
where split = 'qualification'
