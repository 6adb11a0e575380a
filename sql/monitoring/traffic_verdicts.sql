-- Grain: one row per judge, criterion and decision on the traffic sample.
select judge, criterion, verdict, count(*) as n_items
from current_judgments
semi join traffic_sample using (revision)
where trial = 0 and claim is null and verdict not in ('abstain', 'error')
group by judge, criterion, verdict
