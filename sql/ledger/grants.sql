-- Grain: one row per judge version, criterion, slice and role that was ever granted: its last event.
select
    judge, judge_version, criterion, slice, role, state, expires, reason, approver, run, label_set, policy, synthetic,
    figures
from ledger
where state is not null
qualify row_number() over (partition by judge, judge_version, criterion, slice, role order by part desc) = 1
order by part
