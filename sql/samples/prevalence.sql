-- The share of failures among one criterion's labels so far.
select count(*) as n_labels, avg(list_contains($failing::varchar[], label)::int) as prevalence
from labels
where criterion = $criterion and claim is null and label <> 'abstain'
