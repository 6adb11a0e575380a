-- Grain: one row per risk slice: the weighted share of each outcome that has a cost, for one judge.
select
    case_rows.high_risk,
    count(*) as n_items,
    round(weighted_avg(coalesce(verdict_passes and not label_passes, false)::int, graded.weight), 12) as false_pass,
    round(weighted_avg(coalesce(label_passes and not verdict_passes, false)::int, graded.weight), 12) as false_block,
    round(weighted_avg((not decided)::int, graded.weight), 12) as review
from graded
inner join case_rows using (case_id)
where graded.judge = $judge and graded.criterion = $criterion
group by case_rows.high_risk
order by case_rows.high_risk
