-- Grain: one row per item and criterion that has no usable label, and might have none because it is hard.
-- `doubt` is cannot_tell, disputed, withdrawn, skipped or excluded. `sampled` says that it was on a labelling packet.
-- A doubt is about one text, so it ends when the item's text changes.
-- Kept as a table.
with usable as (
    select item, criterion, kind, sampled from labels where claim is null and label <> 'abstain'
),

in_use as (
    select criterion, bool_or(kind = 'model') as by_model, bool_or(not sampled) as unsampled
    from usable
    group by criterion
),

-- Of the item or of a claim. A failed claim counts while its item's other claims are left blank.
unsettled as (
    select
        item, revision, criterion,
        case when label is null then 'disputed' when label = 'abstain' then 'cannot_tell' else 'skipped' end as doubt
    from labels
    where resolution = 'unresolved' or label = 'abstain' or (claim is not null and label = 'fail')
),

given as (
    select item, revision, criterion, criterion_version, claim, kind, packet, part
    from annotations
    anti join usable using (item, criterion)
    where purpose in ('label', 'adjudication') and (label is not null or packet is not null)
),

-- An answer that no longer counts, however that came about. Two kinds raise no doubt: a model's, once no model's label
-- is in use, and a table's, once all the labels in use are from a sample that could have drawn the item.
withdrawn as (
    select given.item, given.revision, given.criterion, 'withdrawn' as doubt
    from given
    inner join criteria on given.criterion = criteria.id
    anti join labels
        on given.item = labels.item and given.criterion = labels.criterion
        and coalesce(labels.claim, given.claim) is not distinct from given.claim
        and (labels.resolution <> 'stale' or given.criterion_version <> criteria.version)
    left join in_use on given.criterion = in_use.criterion
    where (given.kind <> 'model' or in_use.by_model)
        and (given.packet is not null or in_use.unsampled or given.item not in (select item from samples))
),

doubts as (
    select
        item, revision, criterion,
        arg_min(doubt, list_position(['disputed', 'cannot_tell', 'withdrawn', 'skipped'], doubt)) as doubt
    from (
        select * from unsettled
        union all
        select * from withdrawn
        union all
        select item, revision, criterion, 'skipped' from skipped
    )
    semi join population using (revision)
    semi join criteria on criterion = criteria.id
    anti join usable using (item, criterion)
    group by item, revision, criterion
),

-- An answer given since is news that the person who excluded the item did not have.
excluded as (
    select exclusion.revision, exclusion.criterion
    from annotations as exclusion
    where purpose = 'exclusion' and not exists (
        from given
        where given.revision = exclusion.revision and given.criterion = exclusion.criterion
            and given.part > exclusion.part
    )
)

select
    item,
    revision,
    criterion,
    case when (revision, criterion) in (select (revision, criterion) from excluded) then 'excluded' else doubt end
        as doubt,
    (item, criterion) in (select (item, criterion) from assignments where purpose = 'label') as sampled
from doubts
