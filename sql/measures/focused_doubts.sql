-- Grain: one row per doubtful case, for one judge and criterion, with the worst that could be true of it.
-- If the judge passed it, it is a false pass. A pair is a disagreement, whatever the judge said. Any other has no label.
-- A dispute between two passing levels hides no failure.
with harmless as (
    select subject as case_id
    from votes
    left join outcomes on outcomes.criterion = $criterion and votes.label = outcomes.outcome
    group by subject
    having bool_and(coalesce(outcomes.passes, false))
)

select
    case_id, cluster, segment, weight, ungraded,
    case when $pairwise or (outcomes.passes and not (unresolved and case_id in (select case_id from harmless)))
        then 0::tinyint
    end as label,
    case when $pairwise then 1::tinyint else outcomes.position end as verdict
from verdicts
inner join cases using (case_id)
inner join outcomes on cases.criterion = outcomes.criterion and verdicts.verdict = outcomes.outcome
where verdicts.judge = $judge and cases.criterion = $criterion and verdicts.trial = 0 and cases.doubtful
