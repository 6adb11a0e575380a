-- Grain: one row per criterion and outcome. `passes` is null where there is no pass or fail.
select
    criterion,
    outcome,
    position::tinyint as position,
    side <> 'undecided' as decided,
    case side when 'pass' then true when 'fail' then false end as passes
from outcome_rows
