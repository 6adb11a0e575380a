-- The first row whose key an earlier row has.
with repeated as (
    select hash(id, system, criterion, order_shown, trial, judge) as key
    from keyed_rows
    group by key
    having count(*) > 1
)

select id, file, __row__ as row, first_value(__row__) over same_key as first_row
from keyed_rows
where hash(id, system, criterion, order_shown, trial, judge) in (select key from repeated)
window same_key as (partition by id, system, criterion, order_shown, trial, judge order by file, __row__)
qualify row_number() over same_key = 2
order by file, __row__
limit 1
