-- Grain: one row per listed case on which the judge in focus differs from the label. A sealed case is never listed.
-- Each kind gets $most, which the slices pick in turn. It gets more, up to $ceiling, if a slice would have none.
with candidates as (
    select case_id, segment, kind, hash(cluster, label) as lot
    from differing
    where not sealed
    qualify row_number() over (partition by segment, kind order by lot, case_id) <= $most
),

picks as (
    select
        case_id, kind, lot,
        row_number() over (partition by slice_id, kind order by lot, case_id) as turn,
        count(*) over (partition by slice_id, kind) as in_slice
    from candidates
    inner join slice_members using (segment)
),

first_picks as (
    select case_id, kind, lot, min(turn) as turn, arg_min(in_slice, (turn, -in_slice)) as in_slice
    from picks
    group by case_id, kind, lot
)

select $judge as judge, $number as subject, case_id, kind
from first_picks
qualify row_number() over (partition by kind order by turn, in_slice desc, lot, case_id)
    <= case when turn = 1 then greatest($most, $ceiling) else $most end
