-- Grain: one row per unlabelled case of one criterion, if the table's rows are the whole that its labels stand for.
-- With unequal weights, most rows must be unlabelled and the labelled ones must weigh about as much as there are rows.
-- Any other such table is itself a sample, and perhaps a skewed one.
-- Of more than $most, about that many are taken at random.
with shape as (
    select
        min(weight) = max(weight)
        or (count(label) < count(*) / 2 and sum(weight) filter (label is not null) / count(*) between 2 / 3 and 3 / 2)
            as is_whole
    from cases
    where criterion = $criterion
),

queue as not materialized (
    select case_id, item from cases
    where criterion = $criterion and label is null and not doubtful and (select is_whole from shape)
),

taken as (
    select case_id from queue where is_among(item, $most, (select count(*) from queue))
)

select case_id, verdict, (select count(*) from queue) / (select count(*) from taken) as stands_for
from taken
left join (select case_id, verdict from verdicts semi join taken using (case_id) where judge = $judge) using (case_id)
