-- Grain: one row per case and judge that the table has a row for.
-- Kept as a table.
select
    case_id::integer as case_id,
    judge::varchar as judge,
    recorded_verdict(verdict, order_shown, case when score_is_probability then score end) as verdict,
    case when not score_is_probability or score between 0 and 1 then score end as score,
    order_shown
from verdict_rows
