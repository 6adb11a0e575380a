-- Grain: one row per case and annotator, for the cases of one criterion that two or more annotators answered.
select cases.case_id, cases.cluster, votes.annotator, votes.label, outcomes.position, outcomes.decided
from votes
inner join cases on votes.subject = cases.case_id
inner join outcomes on cases.criterion = outcomes.criterion and votes.label = outcomes.outcome
where cases.criterion = $criterion and not votes.adjudicates
qualify count(*) over (partition by cases.case_id) > 1
