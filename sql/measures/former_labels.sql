-- Grain: one row per text and criterion of the qualification split that was labelled or skipped since $since, and is
-- measured no more: its item left the sources or was edited, or a copy of it lies in development.
-- The label is null if it was in doubt, excluded or not: an exclusion that has left is counted nowhere else.
with gone as (
    select revision from items
    anti join (select revision from population where not touches_development) using (revision)
    where split = 'qualification'
),

answers as (
    select annotations.*
    from annotations
    inner join criteria on annotations.criterion = criteria.id
    semi join gone using (revision)
    where label is not null and kind <> 'model' and purpose in ('label', 'adjudication') and written_at >= $since
        and (criterion_version = criteria.version or rubric_version >= criteria.labels_from)
    qualify row_number() over (
        partition by revision, criterion, claim, annotator, purpose
        order by case when label_source is null then labelled_at end desc, part desc
    ) = 1
),

votes_cast as (
    select
        item, revision, criterion, claim, label, count(*) as n,
        max(labelled_at) filter (purpose = 'adjudication') as ruled_at
    from answers
    group by item, revision, criterion, claim, label
),

settled as (
    select
        item, revision, criterion,
        nullif(
            coalesce(arg_max(label, ruled_at), case when 2 * max(n) > sum(n) then arg_max(label, n) end), 'abstain'
        ) as label
    from votes_cast
    group by item, revision, criterion, claim
    union all
    select item, revision, criterion, null
    from skipped
    semi join gone using (revision)
    semi join (select revision, criterion from assignments where written_at >= $since) using (revision, criterion)
    anti join answers using (revision, criterion)
)

select
    item, revision, criterion,
    case when bool_or(label = 'fail') then 'fail' when count(label) = count(*) then min(label) end as label
from settled
group by item, revision, criterion
