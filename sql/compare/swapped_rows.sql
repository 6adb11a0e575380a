-- Grain: one row per BA row of a pair that also has an AB row. As in a project, the pair is then one case.
-- Rows that differ in a label, a weight or a slice stay apart, or one of the two values would be lost.
-- Kept as a table.
with showings as (
    select
        case_id, order_shown,
        (id, system, criterion, trial, cluster, weight, list_value(*columns('^(label|slice)_'))) as pair
    from item_rows
)

select swapped.case_id, firsts.case_id as first_case
from showings as swapped
inner join showings as firsts on swapped.pair is not distinct from firsts.pair
where swapped.order_shown = 'BA' and firsts.order_shown = 'AB'
