-- Grain: one row per baseline item, as numbers. One that the new version lacks is undecided there.
select
    baseline_outcome::bigint as old,
    coalesce(outcome, -1)::bigint as new,
    same,
    (hash(cluster) >> 1)::bigint as cluster,
    segment,
    revision is not null as is_paired
from paired_verdicts
where baseline_revision is not null
