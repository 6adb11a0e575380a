-- Grain: one row per claim of a measured case and judge that graded it. Its label, if any, has a null judge.
select revision, criterion, claim, judge, verdict as answer, coalesce(error, rationale) as reason
from current_judgments
semi join case_rows using (revision, criterion)
where trial = 0 and claim is not null and list_contains($judges::varchar[], judge)
union all
select revision, criterion, claim, null, label, notes
from labels
semi join case_rows using (revision, criterion)
where claim is not null
