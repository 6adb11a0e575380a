-- Grain: one row per item and criterion that reports from before the seal gave away. They listed disagreements from
-- both halves, and so told of each labelled item of a half in which there was one.
-- $annotations and $judgments are the last parts that those reports knew, or null if their manifests are gone.
with labelled as (
    select annotations.item, annotations.revision, annotations.criterion, annotations.label, items.cluster,
        annotations.item in (select item from sealed_half) as in_sealed_half
    from annotations
    inner join items using (revision)
    where items.split = 'qualification' and annotations.part <= coalesce($annotations::integer, annotations.part)
),

listed_halves as (
    select distinct criterion, labelled.in_sealed_half
    from labelled
    inner join judgments using (revision, criterion)
    where judgments.part <= coalesce($judgments::integer, judgments.part) and judgments.variant = ''
        and judgments.claim is null and judgments.error_cause is distinct from 'transport'
        and labelled.label not in ('abstain', judgments.verdict)
)

select distinct item, cluster, criterion, 'upgrade' as occasion
from labelled
semi join listed_halves using (criterion, in_sealed_half)
anti join showings using (item, criterion)
