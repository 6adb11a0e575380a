-- Grain: one row per disagreement that is listed, for all judges together.
-- Filled from disagreeing.
create table listed (
    judge varchar,
    subject integer,
    case_id ubigint,
    kind varchar
)
