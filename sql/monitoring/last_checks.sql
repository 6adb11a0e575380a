-- Grain: one row per present judge version, criterion, kind of check and outcome: the last such result, oldest first.
select judge, judge_version, criterion, kind, outcome, reason, detail, run, written_at
from checks
semi join versions using (judge, criterion, judge_version)
qualify row_number() over (partition by judge, criterion, kind, outcome order by part desc) = 1
order by part
