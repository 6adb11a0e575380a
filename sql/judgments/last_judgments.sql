-- Grain: one row per item revision, criterion, variant in $variants, trial and claim: the last judgment of one judge's
-- present version.
select * exclude (part, written_at)
from judgments
semi join versions using (judge, criterion, judge_version)
where judge = $judge and variant in (select unnest($variants::varchar[]))
qualify row_number() over (partition by revision, criterion, variant, trial, claim order by part desc) = 1
