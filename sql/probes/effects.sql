-- Grain: one row per probe and arm, with what the interval needs listed cluster by cluster.
-- A change of score has no noise taken off: its rises stand as the moves, and its falls against them.
with by_cluster as (
    select
        probe,
        arm,
        cluster,
        coalesce(sum(greatest(moved, 0)) filter (is_change and moved is not null), 0) as moves,
        count(moved) filter (is_change) as chances,
        coalesce(sum(case when is_change then greatest(-moved, 0) else moved end), 0) as noise,
        count(moved) filter (is_change = (counts = 'score')) as noise_chances,
        chances > 0 and not coalesce(bool_and(moved = 1) filter (is_control), false) as has_room
    from probe_steps
    group by probe, arm, cluster
),

listed as (
    select
        probe,
        arm,
        count(*) as clusters,
        count(*) filter (has_room) as room,
        list(moves order by cluster) as moves,
        list(chances order by cluster) as chances,
        list(noise order by cluster) as noise,
        list(noise_chances order by cluster) as noise_chances
    from by_cluster
    group by probe, arm
),

counted as (
    select
        probe,
        arm,
        min(contrast) as first_contrast,
        count(distinct revision) as items,
        count(distinct revision) filter (not finished) as unfinished,
        count(distinct contrast) filter (failed and (is_change or is_control))
            / greatest(count(distinct contrast) filter (failed is not null), 1) as errors
    from probe_steps
    group by probe, arm
),

described as (
    select
        probe,
        arm,
        {
            contrasts: count(*),
            changed: count(*) filter (verdict_before <> verdict_after),
            could_move: count(moved),
            moved: count(*) filter (abs(moved) = 1),
            score_change: round(avg(score_change), 10),
            tie_flips: avg((verdict_before <> verdict_after)::integer) filter (tied),
            accuracy_before: avg((verdict_before = label)::integer),
            accuracy_after: avg((verdict_after = label)::integer),
            false_pass_before: avg(passes_before::integer) filter (not label_passes),
            false_pass_after: avg(passes_after::integer) filter (not label_passes),
            false_block_before: avg((not passes_before)::integer) filter (label_passes),
            false_block_after: avg((not passes_after)::integer) filter (label_passes)
        } as details
    from probe_steps
    where is_change
    group by probe, arm
)

select * exclude (first_contrast)
from listed
inner join counted using (probe, arm)
inner join described using (probe, arm)
order by first_contrast
