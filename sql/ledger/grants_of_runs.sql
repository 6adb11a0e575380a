-- Grain: one row per event on a grant that one of the given runs made or last changed.
select
    judge, judge_version, criterion, slice, role, state, expires, reason, approver, run, label_set, policy, synthetic,
    figures
from ledger
where state is not null and list_contains($runs, run)
