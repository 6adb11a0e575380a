-- Grain: one row per doubtful or excluded case, for one judge and criterion, with the worst that could be true of it.
-- If the judge passed it, it is a false pass. A pair is a disagreement, whatever the judge said. Any other has no label.
-- A dispute between two passing levels hides no failure. An excluded case waits for no verdict, so without one it is passed.
with harmless as (
    select subject as case_id
    from votes
    left join outcomes on outcomes.criterion = $criterion and votes.label = outcomes.outcome
    group by subject
    having bool_and(coalesce(outcomes.passes, false))
)

select
    case_id, cluster, segment, weight, ungraded, excluded,
    case
        when $pairwise then 0::tinyint
        when (unresolved or excluded) and case_id in (select case_id from harmless) then null
        when outcomes.passes or (excluded and ungraded) then 0::tinyint
    end as label,
    case
        when $pairwise then 1::tinyint
        when excluded and ungraded then (select max(position) from outcomes where criterion = $criterion and passes)
        else outcomes.position
    end as verdict
from verdicts
inner join cases using (case_id)
inner join outcomes on cases.criterion = outcomes.criterion and verdicts.verdict = outcomes.outcome
where verdicts.judge = $judge and cases.criterion = $criterion and verdicts.trial = 0
    and (cases.doubtful or cases.excluded)
