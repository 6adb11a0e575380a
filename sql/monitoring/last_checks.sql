-- Grain: one row per present judge version, kind of check and outcome: the last such result, oldest first.
select judge_version, kind, outcome, reason, detail, run, written_at
from checks
semi join versions using (judge_version)
qualify row_number() over (partition by judge_version, kind, outcome order by part desc) = 1
order by part
