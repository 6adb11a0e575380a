-- Grain: one row per cluster, label and verdict, over the labelled claims of one criterion.
-- A claim that the judge has not graded is its error. Items are graded once all their material claims are answered.
with claims as (
    select hash(case_rows.cluster) as cluster, case_rows.revision, case_rows.weight, labels.claim, labels.label
    from labels
    inner join case_rows using (item, criterion)
    where criterion = $criterion and labels.claim is not null and labels.label <> 'abstain'
        and case_rows.resolution is not null
),

answers as (
    select revision, claim, verdict from current_judgments where judge = $judge and criterion = $criterion and trial = 0
)

select
    cluster as unit,
    1 as copies,
    list_position($outcomes, claims.label) - 1 as label,
    list_position($outcomes, coalesce(answers.verdict, 'error')) - 1 as verdict,
    count(*) as count,
    fsum(weight) as weight
from claims
left join answers using (revision, claim)
group by all
order by unit, label, verdict
