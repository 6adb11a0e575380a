-- Grain: one row per revocation, and per lifting of one, oldest first.
select event, judge, judge_version, criterion, slice, role, actor, reason, acted_at
from ledger
where event in ('revocation', 'reinstatement')
order by part
