-- Grain: one row per sealed item and criterion that has a label, as a row of `showings`.
with labelled as (
    select distinct item, population.cluster, labels.criterion
    from labels
    inner join population using (item)
    where population.split = 'qualification'
)

select item, cluster, criterion, 'unsealing' as occasion, $actor::varchar as actor, $reason::varchar as reason
from labelled
semi join sealed using (item)
