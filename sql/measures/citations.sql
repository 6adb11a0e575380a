-- Grain: one row per labelled case on which one judge was asked for evidence, or gave some.
select any_value(cluster) as cluster, any_value(weight) as weight,
    sum(citations)::double as cited, sum(invented_citations)::double as invented
from asked
where judge = $judge and criterion = $criterion and citations is not null
group by case_id
order by case_id
