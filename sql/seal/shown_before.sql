-- Grain: one row per judge, criterion and item that had been shown before the judge's instructions were first seen.
-- A judge that is not new since has no rows. What was shown under a criterion that has left the rubrics counts for
-- every criterion, as it may only have been renamed. A lost store may have shown any item that is not sealed.
-- Kept as a table.
select distinct first_seen.judge, first_seen.criterion, population.item
from first_seen
inner join shown_clusters as shown on first_seen.after_showing >= shown.part
inner join population on shown.cluster = population.cluster
where population.split = 'qualification'
    and (shown.criterion = first_seen.criterion or shown.criterion not in (select id from criteria))
union
select first_seen.judge, first_seen.criterion, population.item
from first_seen
inner join loss on first_seen.after_showing >= loss.part
cross join population
where population.split = 'qualification' and population.item not in (select item from sealed)
