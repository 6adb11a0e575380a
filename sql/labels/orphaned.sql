-- Grain: one row per criterion that has left the rubrics, and has imported labels on items that now have none.
select criterion, count(distinct item) as n_items
from annotations
semi join population using (item)
anti join labels using (item)
where label is not null and purpose = 'label' and label_source is null and criterion not in (select id from criteria)
group by criterion
order by criterion
