-- Grain: one row per rated case to which one judge gave a number, on the scale or not.
select cases.cluster, coalesce(cases.weight, 1) as weight, round(cases.mean_level, 9) as mean_level, verdicts.score
from verdicts
inner join cases using (case_id)
where judge = $judge and criterion = $criterion and trial = 0 and cases.mean_level is not null and score is not null
order by case_id
