-- Grain: one row per judge and criterion, judges in the order given or first met.
select judged_rows.judge, item_rows.criterion::varchar as criterion
from judged_rows
inner join item_rows using (case_id)
group by judged_rows.judge, item_rows.criterion
order by min(min(case_id)) over (partition by item_rows.criterion), list_position($judges, judged_rows.judge), judged_rows.judge
limit $most
