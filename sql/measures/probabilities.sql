-- Grain: one row per labelled case to which one judge gave a probability, as a tally with `probability` beside it.
-- A score is of a pass. A confidence is of the judge's own decision.
select
    cluster as unit, 1 as copies, label, verdict, 1 as count, weight,
    case when $source = 'score' then score when decided then confidence end as probability
from graded
where judge = $judge and criterion = $criterion and probability is not null
order by unit, case_id
