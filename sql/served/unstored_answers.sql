-- Grain: one row per served entry whose last label, or with $cleared whose last clearing, is not in annotations yet.
-- It has the shape of `matched`. A clearing counts only if no label came after it.
with last_said as (
    select * from journal
    where event = 'answered' and ($cleared or label is not null)
    qualify row_number() over (partition by token order by recorded_at desc) = 1
)

select
    row_number() over (order by recorded_at desc) as position,
    position as row,
    file,
    name_of([file, packet]) as file_digest,
    token as id,
    null::varchar as system,
    null::varchar as epoch,
    criterion, criterion_version, claim, annotator, label, notes, kind, purpose, packet,
    null::varchar as label_source,
    null::varchar as source_version,
    rubric_version,
    true as blind,
    recorded_at as labelled_at,
    item, revision,
    1 as n_matches
from last_said
anti join annotations as stored
    on last_said.packet = stored.packet and last_said.revision = stored.revision
    and last_said.recorded_at = stored.labelled_at
where (label is null) = $cleared
