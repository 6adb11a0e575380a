-- Grain: one row per item that one judge has yet to grade, of the first $most unlabelled ones of each of $criteria.
-- They come in the order that stored_unlabelled reads, so any first part of them is a random sample.
with wanted as (
    select revision, high_risk, criterion, uniform($seed, 'traffic', item) as draw
    from unlabelled
    where list_contains($criteria::varchar[], criterion)
    qualify row_number() over (partition by criterion order by draw) <= $most
)

select revision, any_value(high_risk) as high_risk, list(distinct criterion) as criteria
from wanted
anti join (select revision, criterion from delivered where judge = $judge) using (revision, criterion)
group by revision
order by min(draw)
