-- Grain: one row per judge version, criterion, slice and role that has had a counted look, the newest last.
select
    judge_version, criterion, slice, role,
    arg_max(
        struct_pack(look, support, outcome, label_set, asked_set, doubtful),
        (part, look)
    ) as last
from ledger
where event = 'look'
group by judge_version, criterion, slice, role
order by max(part)
