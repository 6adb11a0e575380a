-- Grain: one row per item revision and trial that one judge answered, and a parsing before $parsing_version read.
-- An item that has left its source may come back, so it is held to the stricter thresholds.
select revision, trial, coalesce(any_value(population.high_risk), true) as high_risk, list(criterion) as criteria
from current_judgments
left join population using (revision)
where judge = $judge and claim is null and calls > 0 and coalesce(parsing_version, 0) < $parsing_version
group by revision, trial
order by revision, trial
