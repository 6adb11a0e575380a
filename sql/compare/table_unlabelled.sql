-- Grain: one row per unlabelled case of one criterion, if the table's rows are the whole that its labels stand for.
-- With unequal weights, most rows must be unlabelled and the labelled ones must weigh about as much as there are rows.
-- Any other such table is itself a sample, and perhaps a skewed one.
with shape as (
    select
        min(weight) = max(weight)
        or (count(label) < count(*) / 2 and sum(weight) filter (label is not null) / count(*) between 2 / 3 and 3 / 2)
            as is_whole
    from cases
    where criterion = $criterion
)

select cases.case_id, verdicts.verdict, 1::double as stands_for
from cases
left join (select case_id, verdict from verdicts where judge = $judge) as verdicts using (case_id)
where criterion = $criterion and label is null and not doubtful and (select is_whole from shape)
