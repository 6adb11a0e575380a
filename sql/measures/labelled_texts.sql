-- Grain: one row per labelled case that has a text, with the key that its copies share.
select case_id, criterion, label, any_value(copy_key) as copy_key
from case_rows
inner join keyed_listings using (revision)
where label is not null and copy_key is not null
group by case_id, criterion, label
