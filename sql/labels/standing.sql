-- Grain: one row per item revision, criterion, codebook, claim, annotator and purpose: the answer that stands.
-- `current` is false where the text or the codebook has changed since. Reviews enter no estimate.
with latest as (
    select annotations.*
    from annotations
    where purpose <> 'review' and (label_source is null or list_contains($label_sources::varchar[], label_source))
    qualify row_number() over (
        partition by
            case when label_source is null then revision || criterion_version else item || label_source end,
            criterion, claim, annotator, purpose
        order by part desc
    ) = 1
)

select
    latest.item, population.revision, latest.criterion, latest.claim, latest.annotator, latest.purpose, latest.label,
    latest.notes, latest.kind, latest.blind, latest.packet, latest.labelled_at, latest.part,
    latest.revision = population.revision
        and (latest.criterion_version = criteria.version or coalesce(latest.rubric_version >= criteria.labels_from, false))
        as current
from latest
inner join population using (item)
inner join criteria on latest.criterion = criteria.id
where latest.label is not null
