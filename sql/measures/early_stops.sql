-- Grain: one row per labelled case that one cascade graded: its questions, and those that stopped at an $early stage.
select any_value(cluster) as cluster, any_value(weight) as weight, count(*)::double as asked,
    (count(*) filter (list_contains($early::varchar[], stopped_at)))::double as saved
from asked
where judge = $judge and criterion = $criterion
group by case_id
order by case_id
