-- Grain: one row per matched label that says something new. A blank withdraws what its label source said before.
-- A file cannot say which text it was made on. So a label that has not changed stays with the revision and
-- codebook that it first came with, and goes stale with them, unless it is $bound to the present ones.
with answers as (
    select * from matched
    where label is not null
    union all
    select distinct on (item, criterion, claim, annotator) * from matched as blank
    where label is null and label_source is not null and not exists (
        select 1 from matched
        where matched.label is not null and matched.item = blank.item and matched.criterion = blank.criterion
            and matched.claim is not distinct from blank.claim and matched.annotator = blank.annotator
    )
),

earlier as (
    select
        item, criterion, claim, annotator, purpose, label_source,
        case when $bound then revision || criterion_version end as binding,
        arg_max((label, notes, kind, blind, source_version), part) as said,
        arg_max_null(label, part) as label
    from annotations
    semi join answers using (item)
    group by item, criterion, claim, annotator, purpose, label_source, binding
),

sequences as (
    select revision, criterion, claim, annotator, max(sequence) as sequence
    from annotations
    semi join answers using (revision)
    group by revision, criterion, claim, annotator
)

select answers.*, coalesce(sequences.sequence, 0) + 1 as sequence
from answers
left join earlier
    on answers.item = earlier.item and answers.criterion = earlier.criterion
    and answers.claim is not distinct from earlier.claim and answers.annotator = earlier.annotator
    and answers.purpose = earlier.purpose and answers.label_source is not distinct from earlier.label_source
    and (case when $bound then answers.revision || answers.criterion_version end) is not distinct from earlier.binding
left join sequences
    on answers.revision = sequences.revision and answers.criterion = sequences.criterion
    and answers.claim is not distinct from sequences.claim and answers.annotator = sequences.annotator
where coalesce(answers.label, earlier.label) is not null
    and (answers.label, answers.notes, answers.kind, answers.blind, answers.source_version) is distinct from earlier.said
