-- Grain: one row per labelled case on which two or more judges decided, all alike, and against the label.
-- The project's other judges count where they have a verdict. A label that a second person ruled on is settled.
with said as (
    select
        case_rows.case_id, case_rows.item, case_rows.revision, case_rows.criterion, case_rows.id, case_rows.system,
        case_rows.label, latest.judge, latest.judge_version, latest.verdict,
        coalesce(given.passes::varchar, given.outcome) as side,
        side <> coalesce(labelled.passes::varchar, labelled.outcome) as disputes
    from case_rows
    inner join current_judgments as latest using (revision, criterion)
    inner join outcomes as given on case_rows.criterion = given.criterion and latest.verdict = given.outcome
    inner join outcomes as labelled on case_rows.criterion = labelled.criterion and case_rows.label = labelled.outcome
    where latest.trial = 0 and latest.claim is null and given.decided and labelled.decided
        and case_rows.resolution <> 'adjudicated'
)

select item, revision, criterion, id, system, label, list(judge order by judge) as judges
from said
group by case_id, item, revision, criterion, id, system, label
having bool_and(disputes) and count(distinct side) = 1 and count(distinct judge_version) >= 2
    and bool_or(list_contains($judges::varchar[], judge))
order by id, system, criterion
