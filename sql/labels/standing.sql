-- Grain: one row per item revision, criterion, codebook, claim, annotator and purpose: the answer that stands.
-- `current` is false where the text or the codebook has changed since. Reviews enter no estimate.
select
    latest.item, population.revision, latest.criterion, latest.claim, latest.annotator, latest.purpose, latest.label,
    latest.notes, latest.kind, latest.blind, latest.packet, latest.part,
    latest.labelled_at,
    latest.written_at,
    latest.revision = population.revision
        and (latest.criterion_version = criteria.version or coalesce(latest.rubric_version >= criteria.labels_from, false))
        as current
from latest_answers as latest
inner join population using (item)
inner join criteria on latest.criterion = criteria.id
where latest.label is not null and purpose <> 'review'
    and (label_source is null or list_contains($label_sources::varchar[], label_source))
