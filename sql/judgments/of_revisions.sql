-- Grain: one row per revision in $revisions and criterion, for one judge.
select * exclude (part, written_at) from current_judgments
where judge = $judge and trial = 0 and claim is null and revision in (select unnest($revisions::varchar[]))
