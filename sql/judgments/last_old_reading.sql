-- Grain: one row: the last write in which a present version of one judge was read by a parsing before $parsing_version.
select max(part) as part
from judgments
semi join versions using (judge, criterion, judge_version)
where judge = $judge and coalesce(parsing_version, 0) < $parsing_version
