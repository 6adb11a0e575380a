-- Grain: one row: the qualification labels made after $since on items that came after write $after.
select count(*) as n_labels
from labels
inner join arrivals using (item)
where criterion = $criterion and claim is null and label <> 'abstain' and split = 'qualification'
    and arrived_in > $after and labelled_at > $since
