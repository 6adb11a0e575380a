-- Grain: one row per unit, label, verdicts and weight, for the $judges of one criterion together.
-- `verdict` packs each judge's position on the scale into $bits bits. Units are as in tally.sql.
with members as materialized (
    select
        any_value(cluster) as cluster,
        any_value(label) as label,
        any_value(weight) as weight,
        bit_or(verdict::bigint << ($bits * (list_position($judges, judge) - 1))) as verdict
    from graded
    where criterion = $criterion and list_contains($judges, judge)
    group by case_id
),

contents as (
    select cluster, hash(sum(hash(hash(verdict), hash(label * 100::int, weight)))) as signature
    from members
    group by cluster
),

units as (
    select signature, min(cluster) as cluster, count(*) as copies from contents group by signature
)

select units.signature as unit, units.copies, label, verdict, count(*) as count, count(*) * members.weight as weight
from members
inner join units using (cluster)
group by units.signature, units.copies, label, verdict, members.weight
order by unit, label, verdict, members.weight
