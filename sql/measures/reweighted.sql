-- Grain: as `focused_cases`. Each case that the judge passed weighs $pass_weight times as much.
select cluster, segment, case when verdict_passes then weight * $pass_weight else weight end as weight, label, verdict
from focused
