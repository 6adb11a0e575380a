-- Grain: one row per row of a compared table that shows a pair again, the other way round.
-- Filled from swapped_rows.
create table second_showings (
    case_id bigint,
    first_case bigint
)
