-- Grain: one row per cluster and pair of answers, for two annotators.
select
    one.cluster as unit, 1 as copies, one.position as label, other.position as verdict,
    count(*) as count, count(*) as weight
from labeller_answers as one
inner join labeller_answers as other using (case_id)
where one.annotator = $first and other.annotator = $second
group by one.cluster, one.position, other.position
order by unit, label, verdict
