-- Grain: one row per source that is no longer configured and present one that holds its labelled items, unlabelled.
with orphans as (
    select distinct source, id, system, epoch, input, output
    from items
    semi join annotations using (revision)
    where not list_contains($sources, source)
),

unlabelled as (
    select population.source, population.id, population.system, population.epoch, input, output
    from population
    inner join items using (revision)
    anti join annotations on population.item = annotations.item
)

select orphans.source as old_name, unlabelled.source as new_name, count(*) as n_items
from orphans
inner join unlabelled
    on orphans.id = unlabelled.id
    and (orphans.system, orphans.epoch, orphans.input, orphans.output)
    is not distinct from (unlabelled.system, unlabelled.epoch, unlabelled.input, unlabelled.output)
group by old_name, new_name
order by n_items desc, old_name, new_name
