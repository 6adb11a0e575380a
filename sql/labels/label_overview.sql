-- Grain: one row, about the project's labels outside the acceptance split.
with item_labels as (
    select labels.*, population.split from labels inner join population using (item) where claim is null
),

-- An item whose claims are in dispute has an unresolved row of its own, which is no further dispute.
disputes as (
    select greatest(count(claim), 1) as n_disputes from labels where resolution = 'unresolved' group by item, criterion
)

select
    count(*) as n_items,
    count(*) filter (split = 'qualification' and label <> 'abstain') as n_qualification,
    count(*) filter (split = 'development' and label <> 'abstain') as n_development,
    count(*) filter (split = 'development' and resolution = 'stale') as n_development_stale,
    count(*) filter (split <> 'acceptance' and resolution = 'stale') as n_stale,
    (select coalesce(sum(n_disputes), 0)::bigint from disputes) as n_unresolved,
    (select count(*) from doubtful where doubt <> 'excluded') as n_doubtful,
    (select count(*) from doubtful where doubt = 'excluded') as n_excluded,
    (select count(distinct item) from annotations anti join population using (item)) as n_departed,
    (select count(distinct item) from annotations anti join labels using (item) semi join population using (item)
     where kind = 'model' and purpose = 'label' and claim is null) as n_set_aside,
    (select count(*) from annotations where purpose = 'review') as n_reviews,
    (select count(*) from population anti join samples using (item) anti join labels using (item)
     where split = 'qualification' and exists (select 1 from samples)) as n_arrived
from item_labels
