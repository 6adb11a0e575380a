-- Grain: one row per label or blank of a file that is being imported, beside its labeller's answer that stands.
-- Kept as a table.
select
    answers.*,
    held.label as held_label,
    held.labelled_at as held_at,
    held.packet as held_packet,
    held.file as held_file,
    held.file_digest as held_digest,
    (answers.label, answers.notes, answers.kind, answers.blind)
        is distinct from (held.label, held.notes, held.kind, held.blind) as differs
from bound_answers as answers
left join (select * from latest_answers semi join matched using (item) where label_source is null) as held
    on answers.revision = held.revision and answers.criterion_version = held.criterion_version
    and answers.criterion = held.criterion and answers.claim is not distinct from held.claim
    and answers.annotator = held.annotator and answers.purpose = held.purpose
-- A blank beside a label of the same labeller says nothing.
qualify row_number() over (
    partition by answers.item, answers.criterion, answers.claim, answers.annotator, answers.purpose
    order by answers.label is null, answers.position
) = 1
