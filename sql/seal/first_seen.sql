-- Grain: one row per judge and criterion: the last part of `showings` when its present instructions were first seen.
-- Instructions that are not on record yet are newer than all that was shown.
select
    present.judge,
    present.criterion,
    present.instructions,
    present.judge_version,
    coalesce(min(known.after_showing), (select max(part) from showings), 0) as after_showing,
    coalesce(bool_or(known.instructions = present.instructions), false) as on_record
from present_instructions as present
left join instructions as known
    on present.instructions = known.instructions or present.judge_version = known.judge_version
group by present.judge, present.criterion, present.instructions, present.judge_version
order by present.judge, present.criterion
