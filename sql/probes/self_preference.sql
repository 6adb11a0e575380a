-- Grain: one row per generator family that has a judge of its own in `judge_families`, and that judges of every
-- family have graded. An answer's gap is its own family's score less that of the other families' judges.
with as_it_is as (
    select revision, judge, verdict
    from judgments
    semi join versions using (judge, criterion, judge_version)
    where criterion = $criterion and variant in ('', 'probe:sample', 'probe:scout') and trial = 0 and claim is null
        and judge in (select judge from judge_families)
    qualify row_number() over (partition by revision, judge order by variant, part desc) = 1
),

answers as (
    select revision, cluster, 'A' as side, system from population where split <> 'acceptance'
    union all
    select revision, cluster, 'B', system_b from population where split <> 'acceptance' and $pairs
),

scored as (
    select
        revision,
        cluster,
        side,
        system_families.family,
        judge_families.family as judge_family,
        coalesce(probe_levels.level, case when verdict = side then 1 when verdict = 'tie' then 0.5 else 0 end) as score
    from answers
    inner join system_families using (system)
    inner join as_it_is using (revision)
    inner join judge_families using (judge)
    inner join probe_levels on verdict = probe_levels.outcome
    where probe_levels.decided
),

gaps as (
    select
        family,
        cluster,
        avg(score) filter (judge_family = family) - avg(score) filter (judge_family <> family) as gap,
        avg(score) as score
    from scored
    group by family, cluster, revision, side
    having count(distinct judge_family) = (select count(distinct family) from judge_families) and gap is not null
),

by_cluster as (
    select
        family, cluster, count(*) as answers,
        sum(greatest(gap, 0)) as above, sum(greatest(-gap, 0)) as below, sum(score) as score
    from gaps
    group by family, cluster
)

select
    family,
    sum(answers)::integer as n,
    round(sum(score) / sum(answers), 10) as score,
    list(cluster order by cluster) as clusters,
    list(answers order by cluster) as answers,
    list(above order by cluster) as above,
    list(below order by cluster) as below
from by_cluster
group by family
order by family
