-- Grain: one row per subject whose dispute would end, and not in a failure, only because the other side was withdrawn.
-- The two answers must once have counted together: a file that took another's place is a correction.
with departed as (
    select latest.*
    from latest_answers as latest
    where purpose = 'label' and kind <> 'model'
        and (label is null or not list_contains($label_sources::varchar[], label_source))
),

withdrawn as (
    select
        said.* exclude (label_sources),
        case when departed.label is null then departed.part end as withdrawn_in
    from departed
    inner join annotations as said
        on departed.item = said.item and departed.criterion = said.criterion and departed.annotator = said.annotator
        and departed.claim is not distinct from said.claim and departed.label_source is not distinct from said.label_source
    where said.label is not null and said.purpose = 'label'
    qualify row_number() over (
        partition by said.item, said.criterion, said.claim, said.annotator, said.label_source
        order by said.labelled_at desc, said.part desc
    ) = 1
),

left_alone as (
    select item, revision, criterion, claim, any_value(annotator) as annotator, any_value(label) as label
    from standing
    semi join departed using (item, criterion)
    where current and kind <> 'model'
    group by item, revision, criterion, claim
    having count(distinct annotator) = 1 and count(distinct label) = 1 and not bool_or(purpose = 'adjudication')
)

select distinct on (withdrawn.item, withdrawn.criterion, withdrawn.claim) withdrawn.*
from withdrawn
inner join left_alone
    on withdrawn.revision = left_alone.revision and withdrawn.criterion = left_alone.criterion
    and withdrawn.claim is not distinct from left_alone.claim
    and withdrawn.annotator <> left_alone.annotator and withdrawn.label <> left_alone.label
inner join criteria on withdrawn.criterion = criteria.id
semi join annotations as beside
    on left_alone.revision = beside.revision and left_alone.criterion = beside.criterion
    and left_alone.claim is not distinct from beside.claim
    and left_alone.annotator = beside.annotator and left_alone.label = beside.label
    and coalesce(
        beside.part < withdrawn.withdrawn_in,
        beside.part <= withdrawn.part or list_contains(beside.label_sources, withdrawn.label_source)
    )
where (withdrawn.criterion_version = criteria.version or withdrawn.rubric_version >= criteria.labels_from)
    and not list_contains(criteria.failing, left_alone.label)
    and (criteria.failing = [] or list_contains(criteria.failing || ['abstain'], withdrawn.label))
order by withdrawn.item, withdrawn.criterion, withdrawn.claim, withdrawn.annotator
