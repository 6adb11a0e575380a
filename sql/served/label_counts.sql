-- Grain: one row per criterion: the sample's progress, and the usable labels of the qualification split.
with drawn as (
    select item from population where item in (select item from samples where selected)
),

usable as (
    select labels.item, criterion, split, list_contains(criteria.failing, label) as fails
    from labels
    inner join population using (item)
    inner join criteria on labels.criterion = criteria.id
    where claim is null and label <> 'abstain'
)

select
    criteria.id as criterion,
    (select count(*) from drawn) as sampled,
    count(usable.item) filter (usable.item in (select item from drawn)) as labelled,
    count(*) filter (split = 'qualification') as qualification,
    count(*) filter (split = 'qualification' and fails) as failures
from criteria
left join usable on criteria.id = usable.criterion
group by criteria.id
order by criteria.id
