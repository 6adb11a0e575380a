-- Grain: one row per slice, unit, label, verdict and weight, for one judge and criterion.
-- Clusters with the same contents are one unit with several copies, so a million independent items are a few rows.
with members as not materialized (
    select slice_members.slice_id, tallied.cluster, tallied.label, tallied.verdict, tallied.weight
    from tallied
    inner join slice_members using (segment)
),

contents as (
    select slice_id, cluster, hash(sum(hash(hash(label * 100::int + verdict, weight)))) as signature
    from members
    group by slice_id, cluster
),

units as (
    select slice_id, signature, min(cluster) as cluster, count(*) as copies
    from contents
    group by slice_id, signature
)

select
    slice_id,
    units.signature as unit,
    units.copies,
    members.label,
    members.verdict,
    count(*) as count,
    count(*) * members.weight as weight
from members
inner join units using (slice_id, cluster)
group by slice_id, units.signature, units.copies, members.label, members.verdict, members.weight
order by slice_id, unit, members.label, members.verdict, members.weight
