-- The first row of the labels file that fits no item, or several.
select labels.id, labels.file, labels.__row__ as row, count(distinct matches.item) as n_items
from label_keys as labels
left join label_matches as matches on labels.position = matches.label_position
group by labels.id, labels.file, labels.__row__
having n_items <> 1
order by labels.__row__
limit 1
