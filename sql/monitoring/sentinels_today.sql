-- Grain: one row: how often one judge's sentinel has given an answer on $day.
select count(distinct part) as n_checks
from checks
semi join (select * from versions where judge = $judge) using (judge_version)
where kind = 'sentinel' and outcome <> 'untold' and written_at::date = $day
