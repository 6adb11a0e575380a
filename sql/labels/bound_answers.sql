-- Grain: one row per matched label or blank, bound to the text and codebook that it was made on.
-- A table cannot say which those were. So a label that has not changed stays with the ones that it first came with,
-- and goes stale with them, unless it is $bound to the present ones. In a label source it also keeps its age.
-- `sequence` is the number that it would be stored under.
with renamed as (
    select newcomers.annotator, any_value(said.annotator order by said.part desc) as earlier_name
    from (select distinct annotator, file_digest from matched anti join annotations using (annotator)) as newcomers
    inner join annotations as said using (file_digest)
    where said.label is not null
    group by newcomers.annotator
),

-- The entry may have been edited since, so this is not by label source.
last_given as (
    select
        item, criterion, claim, annotator, label_source is null as imported,
        arg_max({
            'label': label, 'version': source_version, 'labelled_at': labelled_at,
            'revision': revision, 'criterion_version': criterion_version, 'rubric_version': rubric_version
        }, part) as given
    from annotations
    semi join matched using (item)
    where not $bound and label is not null and purpose = 'label'
    group by item, criterion, claim, annotator, imported
),

answers as (
    select matched.* replace (
        coalesce(given.revision, matched.revision) as revision,
        coalesce(given.criterion_version, matched.criterion_version) as criterion_version,
        coalesce(given.rubric_version, matched.rubric_version) as rubric_version,
        coalesce(case when not imported then given.labelled_at end, matched.labelled_at) as labelled_at
    )
    from matched
    left join renamed using (annotator)
    left join last_given
        on matched.item = last_given.item and matched.criterion = last_given.criterion
        and matched.claim is not distinct from last_given.claim
        and coalesce(renamed.earlier_name, matched.annotator) = last_given.annotator
        and (matched.label_source is null) = last_given.imported
        and matched.label = given.label and matched.source_version is not distinct from given.version
)

select answers.*, coalesce(sequences.sequence, 0) + 1 as sequence
from answers
left join sequences
    on answers.revision = sequences.revision and answers.criterion = sequences.criterion
    and answers.claim is not distinct from sequences.claim and answers.annotator = sequences.annotator
