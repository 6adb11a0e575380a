-- Grain: one row per case that `tally` is to count, for one judge and criterion. `label` and `verdict` are positions.
-- Filled from focused_cases, stressed, with_excluded, reweighted, with_former, copies_once, never_shown, other_order or powered_cases.
create table tallied (
    cluster ubigint,
    segment ubigint,
    weight double,
    label tinyint,
    verdict tinyint
)
