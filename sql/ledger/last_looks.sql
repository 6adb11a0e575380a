-- Grain: one row per judge version, criterion, slice and role that has had a counted look.
select
    judge, judge_version, criterion, slice, role,
    arg_max({'look': look, 'support': support, 'outcome': outcome, 'label_set': label_set}, part) as last
from ledger
where event = 'look'
group by judge, judge_version, criterion, slice, role
