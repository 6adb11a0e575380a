-- Grain: one row per judge and criterion, judges in the order given or first met.
select recorded.judge, item_rows.criterion::varchar as criterion
from recorded
inner join item_rows using (case_id)
group by recorded.judge, item_rows.criterion
order by min(min(case_id)) over (partition by item_rows.criterion), list_position($judges, recorded.judge), recorded.judge
limit $most
