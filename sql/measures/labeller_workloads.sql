-- Grain: one row per annotator and system, for one criterion.
select votes.annotator, segments.system, count(*) as n_labels
from votes
inner join cases on votes.subject = cases.case_id
inner join segments using (segment)
where cases.criterion = $criterion and not votes.adjudicates
group by votes.annotator, segments.system
order by votes.annotator, segments.system
