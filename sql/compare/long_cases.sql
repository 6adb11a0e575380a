-- Grain: one row per row of a long table. An item's case is its first labelled row, else its first row.
-- Kept as a table.
with labelled as (
    select
        case_id as position, id, system, criterion, order_shown, trial, file, __row__,
        list_value(*columns('^label_')) as labels,
        list_count(labels) > 0 as has_label
    from long_rows
)

select
    position, id, file, __row__, labels, has_label,
    first_value(position) over item as case_id,
    first_value(labels) over item as first_labels,
    first_value(__row__) over item as first_row
from labelled
window item as (partition by id, system, criterion, order_shown, trial order by has_label desc, position)
