-- Grain: one row per labelled case whose verdict, from one judge, thresholds could change.
select graded.score, graded.label_passes as good, graded.weight, case_rows.high_risk
from graded
inner join case_rows using (case_id)
where graded.judge = $judge and graded.criterion = $criterion and graded.decided and graded.score is not null
order by case_id
