-- Grain: one row per unit, label, verdicts and weight, for the $judges of one criterion together.
-- `verdict` packs each judge's position on the scale into $bits bits. Units are as in tally.sql.
with codes as (
    select judge, outcome as verdict, position::bigint << ($bits * (place - 1)) as code
    from unnest($judges::varchar[]) with ordinality as listed (judge, place)
    cross join outcomes
    where criterion = $criterion
),

packed as (
    select case_id, bit_or(code) as verdict
    from verdicts
    inner join codes using (judge, verdict)
    where trial = 0
    group by case_id
    having count(*) = len($judges)
),

members as materialized (
    select cluster, label, weight, verdict
    from packed
    inner join cases using (case_id)
    where criterion = $criterion and label is not null
),

contents as (
    select cluster, hash(sum(hash(hash(hash(verdict), label::int * 100, weight)))) as signature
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
