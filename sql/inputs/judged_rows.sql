-- Grain: one row per case and judge of a compared table.
-- Filled from given_verdicts or completed_verdicts.
create table judged_rows (
    case_id integer,
    judge varchar,
    verdict varchar,
    score double,
    order_shown varchar
)
