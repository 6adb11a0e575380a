-- Grain: one row per contrast, with counts listed cluster by cluster.
-- repeat: an item answered more than once in one order. order: a pair decided in both orders.
with shown_again as (
    select item from verdicts
    inner join cases using (case_id)
    where judge = $judge and criterion = $criterion
    group by item
    having count(*) > 1
),

by_order as (
    select
        item,
        order_shown,
        any_value(cluster) as cluster,
        count(*) as n_answers,
        min(verdict) = max(verdict) as same,
        arg_min(verdict, (trial, case_id)) as first_verdict
    from verdicts
    inner join cases using (case_id)
    semi join shown_again using (item)
    where judge = $judge and criterion = $criterion and verdict <> 'error'
    group by item, order_shown
),

contrasts as (
    select 'repeat' as contrast, cluster, same from by_order where n_answers > 1
    union all
    select 'order', any_value(cluster), min(first_verdict) = max(first_verdict)
    from by_order
    where first_verdict <> 'abstain'
    group by item
    having count(order_shown) = 2
),

by_cluster as (
    select contrast, count(*) filter (same) as n_same, count(*) filter (not same) as n_changed
    from contrasts
    group by contrast, cluster
)

select contrast, list(n_same) as n_same, list(n_changed) as n_changed from by_cluster group by contrast
