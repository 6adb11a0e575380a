-- Grain: one row per case and judge of its criterion. A row that a long table lacks is the judge's error.
-- Kept as a table.
with subjects as (
    select distinct given.judge, item_rows.criterion from given_verdicts as given inner join item_rows using (case_id)
)

select
    item_rows.case_id, subjects.judge, coalesce(given.verdict, 'error') as verdict, given.score, item_rows.order_shown
from item_rows
inner join subjects using (criterion)
left join given_verdicts as given on item_rows.case_id = given.case_id and subjects.judge = given.judge
