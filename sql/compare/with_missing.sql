-- Grain: one row per case and judge of its criterion. A row that a long table lacks is the judge's error.
with subjects as (
    select distinct recorded.judge, item_rows.criterion from recorded inner join item_rows using (case_id)
)

select
    item_rows.case_id, subjects.judge, coalesce(recorded.verdict, 'error') as verdict, recorded.score, item_rows.order_shown
from item_rows
inner join subjects using (criterion)
left join recorded on item_rows.case_id = recorded.case_id and subjects.judge = recorded.judge
