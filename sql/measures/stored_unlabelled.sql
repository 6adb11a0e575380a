-- Grain: one row per unlabelled case that one judge has graded, in a fixed random order, up to the first that it has not.
-- So they are a random sample, whatever else it graded and wherever a budget stopped it. A column's gaps are undecided.
-- Of a column's, about $most are taken at random if there are more.
-- None is used if a model gave any of them that answered for no other item: the labels say nothing of its errors.
with said as (
    select revision, verdict, served_model from current_judgments
    where judge = $judge and criterion = $criterion and trial = 0 and claim is null
        and error_cause is distinct from 'transport'
),

queue as (
    select item, revision, verdict, served_model, case when not $is_column then uniform($seed, 'traffic', item) end as draw
    from unlabelled
    left join said using (revision)
    where criterion = $criterion
),

taken as (
    select item, verdict, served_model from queue
    where ($is_column or draw < (select coalesce(min(draw), 1) from queue where verdict is null))
        and (not $is_column or is_among(item, $most, (select count(*) from queue)))
)

select
    hash(item, $criterion::varchar) as case_id,
    verdict,
    (select count(*) from queue) / (select count(*) from taken) as stands_for
from taken
where not exists (
    from taken
    anti join (select served_model from said anti join queue using (revision)) using (served_model)
    where served_model is not null
)
