-- Grain: one row per unnamed file on its way in, and other labeller who answers some of the same questions: in another
-- offered file, in an import or in one of the stored $label_sources.
with answers as (
    select file, file_digest, annotator, unnamed, true as offered, hash(item, criterion, claim) as subject, label
    from offered_labels
    union all
    select file, file_digest, annotator, false, false, hash(item, criterion, claim), label
    from latest_answers
    anti join offered_labels using (item, criterion, annotator)
    where label is not null and purpose = 'label'
        and (label_source is null or list_contains($label_sources::varchar[], label_source))
),

sizes as (
    select annotator, count(distinct subject) as n_answers from answers group by annotator
),

contested as (
    select subject from answers group by subject having min(label) <> max(label)
),

pairs as (
    select
        this.file, this.file_digest, this.annotator,
        other.annotator as other_annotator,
        list_sort(list(distinct other.file)) as other_files,
        bool_or(other.offered) as other_is_offered,
        bool_or(this.file_digest = other.file_digest and (this.file <> other.file or not other.offered)) as same_bytes,
        count(distinct subject) filter (this.label = other.label) as n_alike,
        bool_or(subject in (select subject from contested)) as outvotes
    from answers as this
    inner join answers as other using (subject)
    where this.unnamed and this.annotator <> other.annotator
    group by this.file, this.file_digest, this.annotator, other.annotator
)

select
    pairs.file, other_annotator, other_files, other_is_offered, same_bytes,
    n_alike = these.n_answers and n_alike = those.n_answers and outvotes as same_answers,
    pairs.annotator in (select annotator from annotations) as is_known_labeller,
    (pairs.annotator, pairs.file_digest) in (select (annotator, file_digest) from annotations) as is_known_file
from pairs
inner join sizes as these on pairs.annotator = these.annotator
inner join sizes as those on pairs.other_annotator = those.annotator
order by length(pairs.file) desc, pairs.file desc, other_annotator
