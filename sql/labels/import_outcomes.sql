-- Grain: one row per label or blank of a file that is being imported, with its `outcome` and whether it `is_stored`.
-- An answer with a time stands if it is its labeller's latest. One without is taken as given $now, unless the file is
-- an $old_copy. With $reconfirm the file is the last word, whatever the times.
with work as (
    select
        annotator,
        count(*) filter (label = held_label) as n_repeated,
        count(label) - n_repeated as n_other,
        -- Blanks in a second instalment, or in a file of corrections alone, clear nothing.
        n_repeated > 0 and (n_repeated > n_other or 2 * n_repeated >= count(held_label)) as is_same_work,
        -- An earlier save has its blanks at the end.
        coalesce(min(row) filter (label is null and held_label is not null) < max(row) filter (label is not null), false)
            or coalesce(bool_or(label is null and held_label is not null and held_file = file), false) as is_later_save,
        max(labelled_at) as last_answered_at
    from compared_answers
    group by annotator
),

timed as (
    select
        compared_answers.*,
        is_same_work,
        is_later_save,
        coalesce(labelled_at, case when label is null then last_answered_at end) as stated_at,
        case
            when stated_at is null then greatest($now::timestamp, held_at)
            when $reconfirm then greatest(stated_at, held_at)
            else stated_at
        end as given_at,
        held_at is null or $reconfirm
            or (given_at >= held_at and not $old_copy) or coalesce(stated_at > held_at, false) as is_latest
    from compared_answers
    inner join work using (annotator)
),

decided as (
    select
        *,
        case
            when label is not distinct from held_label and not (label is not null and differs) then 'unchanged'
            when label is null and labelled_at is null and not $reconfirm and not is_same_work then 'unchanged'
            when label is null and not is_latest then case when stated_at is null then 'left' else 'unchanged' end
            when label is null and stated_at is null and not $reconfirm and not is_later_save then 'left'
            when label is null then 'withdrawn'
            when not is_latest then case when label = held_label then 'unchanged' else 'superseded' end
            when sequence = 1 then 'added'
            else 'corrected'
        end as outcome
    from timed
)

select
    decided.* replace (given_at as labelled_at),
    -- An answer with a time is kept even if it changes nothing today: an older one may yet be imported.
    outcome in ('added', 'corrected', 'withdrawn') or (decided.labelled_at is not null and not exists (
        from annotations as said
        where said.revision = decided.revision and said.criterion = decided.criterion
            and said.claim is not distinct from decided.claim and said.annotator = decided.annotator
            and said.purpose = decided.purpose and said.labelled_at = given_at
    )) as is_stored
from decided
