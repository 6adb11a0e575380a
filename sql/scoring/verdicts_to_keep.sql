-- Grain: one row per distinct content that was scored: its judgment, unless that is an error.
select distinct on (content, high_risk) content, high_risk, verdict, score, rationale, served_model, calls
from current_judgments
inner join scored_items using (revision)
where judge = $judge and criterion = $criterion and trial = 0 and claim is null and verdict <> 'error'
