-- Grain: one row per item, criterion and claim that has a label, resolved, unresolved or stale.
-- Once all its material claims are answered, an item gets a row of its own, with a null claim.
with provenance as (
    select
        subject,
        any_value(item) as item,
        any_value(revision) as revision,
        any_value(criterion) as criterion,
        any_value(claim) as claim,
        case when bool_or(kind = 'model') then 'model' else min(kind) end as kind,
        bool_and(blind) as blind,
        bool_and(sampled) as sampled,
        string_agg(notes, ' | ' order by annotator) as notes,
        max(labelled_at) as labelled_at
    from counted_votes
    group by subject
),

direct as (
    select * exclude (subject) from provenance inner join resolved using (subject)
),

from_claims as (
    select
        direct.item, direct.revision, direct.criterion,
        case
            when bool_or(label = 'fail') then 'fail'
            when bool_or(label is null) then null
            when bool_or(label = 'abstain') then 'abstain'
            else 'pass'
        end as rolled_up,
        case when rolled_up is null then 'unresolved' else 'claims' end as resolution,
        case when bool_or(kind = 'model') then 'model' else min(kind) end as kind,
        bool_and(blind) as blind,
        bool_and(sampled) as sampled,
        string_agg(notes, ' | ' order by claim) as notes,
        max(labelled_at) as labelled_at
    from direct
    inner join material_claims using (revision, claim)
    group by direct.item, direct.revision, direct.criterion
    having count(*) = any_value(material_claims.n_material)
),

live as (
    select * from direct
    union all by name
    select * rename (rolled_up as label) from from_claims
    anti join (select item, criterion from direct where claim is null) using (item, criterion)
),

stale as (
    select distinct item, revision, criterion, 'stale' as resolution
    from standing
    anti join direct using (item, criterion)
    where not current
)

select * from live
union all by name
select * from stale
