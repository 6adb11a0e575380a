-- Grain: one row per criterion and pair of labellers who answered the same item or claim, "cannot tell" included.
with answers as (
    select subject, criterion, annotator, label from counted_votes where not adjudicates
)

select
    one.criterion,
    one.annotator as first,
    other.annotator as second,
    count(*) as shared,
    count(*) filter (one.label = other.label) as agreed
from answers as one
inner join answers as other on one.subject = other.subject and one.annotator < other.annotator
group by one.criterion, one.annotator, other.annotator
order by one.criterion, shared desc, first, second
