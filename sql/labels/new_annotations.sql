-- Grain: one row per matched label that says something new. A label source withdraws what it said before
-- of an item with a blank, or by naming the item and no longer giving that annotator's answer.
-- A file cannot say which text it was made on. So a label that has not changed stays with the revision and
-- codebook that it first came with, and goes stale with them, unless it is $bound to the present ones.
with withdrawn as (
    select distinct on (said.item, said.criterion, said.claim, said.annotator) named.* replace (
        null as label, null as notes, said.criterion as criterion, said.criterion_version as criterion_version,
        said.claim as claim, said.annotator as annotator
    )
    from annotations as said
    inner join matched as named using (item, label_source)
    where not exists (
        select 1 from matched
        where matched.label is not null and matched.item = said.item and matched.criterion = said.criterion
            and matched.claim is not distinct from said.claim and matched.annotator = said.annotator
    )
    order by said.item, said.criterion, said.claim, said.annotator, said.part desc, named.position
),

moved_on as (
    select item from annotations as said
    inner join matched using (item, criterion)
    where not $bound and (said.revision <> matched.revision or said.criterion_version <> matched.criterion_version)
),

-- The entry may have been edited since, so this is not by label source.
last_given as (
    select
        item, criterion, claim, annotator, label_source is null as imported,
        arg_max({
            'label': label, 'version': source_version,
            'revision': revision, 'criterion_version': criterion_version, 'rubric_version': rubric_version
        }, part) as given
    from annotations
    semi join moved_on using (item)
    where label is not null and purpose = 'label'
    group by item, criterion, claim, annotator, imported
),

answers as (
    select matched.* replace (
        coalesce(given.revision, matched.revision) as revision,
        coalesce(given.criterion_version, matched.criterion_version) as criterion_version,
        coalesce(given.rubric_version, matched.rubric_version) as rubric_version
    )
    from matched
    left join last_given
        on matched.item = last_given.item and matched.criterion = last_given.criterion
        and matched.claim is not distinct from last_given.claim and matched.annotator = last_given.annotator
        and (matched.label_source is null) = last_given.imported
        and matched.label = given.label and matched.source_version is not distinct from given.version
    where matched.label is not null
    union all
    select * from withdrawn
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
