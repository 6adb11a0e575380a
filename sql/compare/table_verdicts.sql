select
    case_id, judge, 0 as trial, verdict, score, null::double as confidence, order_shown,
    null::varchar as rationale, false as ungraded
from judged_rows
where verdict <> 'not_asked'
