-- Grain: one row per judge and former label that its version has a verdict on. `label` is null if it was in doubt.
-- Filled from judged_former_cases.
create table former_cases (
    judge varchar,
    criterion varchar,
    cluster ubigint,
    segment ubigint,
    weight double,
    label varchar,
    verdict varchar
)
