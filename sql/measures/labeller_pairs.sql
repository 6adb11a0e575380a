-- Grain: one row per pair of annotators, those who share the most items first.
select one.annotator as first, other.annotator as second
from labeller_answers as one
inner join labeller_answers as other on one.case_id = other.case_id and one.annotator < other.annotator
group by one.annotator, other.annotator
order by count(*) desc, one.annotator, other.annotator
limit $most
