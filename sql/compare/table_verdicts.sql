-- Grain: one row per case, judge and trial. A pair's second showing is trial 1 of its first.
select
    coalesce(first_case, case_id)::integer as case_id, judge, (first_case is not null)::integer as trial, verdict, score,
    null::double as confidence, order_shown, null::varchar as rationale, false as ungraded
from judged_rows
left join second_showings using (case_id)
where verdict <> 'not_asked'
