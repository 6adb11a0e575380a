-- Grain: one row per judge version, criterion, slice and role that has had a counted look, the newest last.
-- Looks at a model's labels, whose label set begins with $by_model, are a series of their own.
select
    judge_version, criterion, slice, role,
    coalesce(starts_with(label_set, $by_model::varchar), false) as by_model,
    arg_max(
        struct_pack(look, support, outcome, label_set, asked_set, doubtful),
        (part, look)
    ) as last
from ledger
where event = 'look'
group by judge_version, criterion, slice, role, by_model
order by max(part)
