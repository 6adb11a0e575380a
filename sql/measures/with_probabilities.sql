-- Grain: one row per judge that gave any score or confidence.
select judge, count(score) > 0 as scores, count(confidence) > 0 as confidences
from verdicts
where score is not null or confidence is not null
group by judge
