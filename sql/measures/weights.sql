-- Grain: one row per item and criterion that has a label or could have been drawn for one.
-- A label that came without a sample stands for itself. A sampled one weighs 1 / rate, raised so that the labels
-- returned in a stratum stand for all that were asked for. Where none came back, one would stand for them all.
-- Kept as a table.
with design as (
    select item, arg_max(stratum, part) as stratum, max(rate) as rate, bool_or(selected) as selected
    from samples
    semi join population using (item)
    group by item
),

item_labels as (
    select item, criterion, sampled from labels where claim is null and resolution <> 'stale'
),

frame as (
    select design.*, criteria.id as criterion, item_labels.item is not null as returned
    from design
    cross join criteria
    left join item_labels on design.item = item_labels.item and criteria.id = item_labels.criterion
    where item_labels.sampled is not false
),

response as (
    select
        criterion,
        stratum,
        fsum(1 / rate) filter (selected) as asked,
        fsum(1 / rate) filter (selected and returned) as answered
    from frame
    group by criterion, stratum
)

select
    item,
    criterion,
    round(case when answered is null then greatest(asked, 1 / rate) else asked / answered / rate end, 9) as weight
from frame
inner join response using (criterion, stratum)
union all
select item, criterion, 1 from item_labels anti join frame using (item, criterion)
