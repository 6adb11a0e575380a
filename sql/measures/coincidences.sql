-- Grain: one row per cluster and ordered pair of answers. `count` adds up to the items, `weight` to the answers.
with usable as (
    select case_id, cluster, annotator, position, count(*) over (partition by case_id) as n_answers
    from labeller_answers
    where position < $levels
)

select
    one.cluster as unit,
    1 as copies,
    one.position as label,
    other.position as verdict,
    count(*) / (one.n_answers * (one.n_answers - 1)) as count,
    count(*) / (one.n_answers - 1) as weight
from usable as one
inner join usable as other on one.case_id = other.case_id and one.annotator <> other.annotator
group by one.cluster, one.position, other.position, one.n_answers
order by unit, label, verdict, one.n_answers
