-- Grain: one row per distinct content: its judgment, unless that is an error. Those of this scoring come first, and
-- then those kept before, up to the $most.
with scored as (
    select distinct on (content, high_risk) content, high_risk, verdict, score, rationale, served_model, calls
    from current_judgments
    inner join scored_items using (revision)
    where judge = $judge and criterion = $criterion and trial = 0 and claim is null and verdict <> 'error'
)

select * from scored
union all
select * from kept_verdicts anti join scored using (content, high_risk)
limit $most
