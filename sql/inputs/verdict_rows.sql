-- Grain: one row per row and verdict column of a compared table.
create table verdict_rows (
    case_id bigint,
    judge varchar,
    verdict varchar,
    score double,
    score_is_probability boolean,
    order_shown varchar
)
