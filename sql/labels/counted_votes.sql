-- Grain: one row per subject (an item and criterion, or a claim of it) and annotator, and one for its last ruling.
-- A model's labels give way to better ones: on that subject, and on the whole criterion once it has $enough.
-- A ruling is on a packet too, but its item is `sampled` only if it was drawn for labelling.
with current as (
    select
        *,
        case when claim is null then hash(item, criterion) else hash(item, criterion, claim) end as subject,
        purpose = 'adjudication' as adjudicates
    from (select * from standing where current union all by name select * from withdrawn_dissent)
),

better as (
    select distinct criterion, subject from current where kind <> 'model'
),

well_labelled as (
    select criterion from better group by criterion having count(*) >= $enough
)

select
    subject, item, revision, criterion, claim, annotator, adjudicates, label, notes, kind, blind,
    packet is not null and (not adjudicates or item in (select item from samples where selected)) as sampled,
    least(current.labelled_at, written_at) as labelled_at -- A labeller's clock may run ahead.
from current
where kind <> 'model'
    or (subject not in (select subject from better) and criterion not in (select criterion from well_labelled))
qualify row_number() over (
    partition by subject, adjudicates, case when not adjudicates then annotator end
    order by current.labelled_at desc, part desc, annotator
) = 1
