-- The share of failures among one criterion's labels so far.
-- The development sample favours failures. Its labels are weighted among themselves, and count as one each on average.
with development as (
    select item, 1 / max(rate) as weight
    from samples
    semi join (select * from population where split = 'development') using (item)
    group by item
),

weighted as (
    select label, coalesce(weight / avg(weight) over (), 1) as weight
    from labels
    left join development on labels.item = development.item and labels.sampled
    where criterion = $criterion and claim is null and label <> 'abstain'
)

select count(*) as n_labels, weighted_avg(list_contains($failing::varchar[], label)::int, weight) as prevalence
from weighted
