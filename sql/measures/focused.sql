-- Grain: one row per labelled case, for one judge and criterion: the join that most measures would repeat.
-- It gives the same rows as a filter on `graded`, but sooner, as the large join is on a number alone.
with said as (
    select case_id, position as verdict, decided, passes as verdict_passes, ungraded
    from verdicts
    inner join outcomes on verdict = outcome and criterion = $criterion
    where judge = $judge and trial = 0
)

select
    case_id, cluster, segment, weight, length, label, label_passes, verdict, decided, verdict_passes, ungraded
from cases
inner join said using (case_id)
where criterion = $criterion and label is not null
