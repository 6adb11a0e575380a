-- Grain: one row per judge and criterion: how many of its versions have had a look at the qualification labels.
select judge, criterion, count(distinct judge_version) as n_versions
from ledger
where event = 'look'
group by judge, criterion
