-- Grain: as `stressed`, with one judge's former cases. Those that were in doubt are stressed in the same way.
select * from stressed
union all
select
    cluster, segment, weight,
    coalesce(labelled.position, 0) as label,
    case when $pairwise and labelled.position is null then 1 else said.position end as verdict
from former_cases
inner join outcomes as said on former_cases.criterion = said.criterion and former_cases.verdict = said.outcome
left join outcomes as labelled on former_cases.criterion = labelled.criterion and former_cases.label = labelled.outcome
where judge = $judge and former_cases.criterion = $criterion
    and (labelled.position is not null or said.passes or $pairwise)
