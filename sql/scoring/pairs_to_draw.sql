-- Grain: one row per pair, with a random number that its texts fix. Their order depends on nothing else.
select
    baseline_revision, revision, contents, same,
    baseline_outcome::bigint as old,
    outcome::bigint as new,
    cluster,
    uniform($seed, 'spot check', concat(contents, row_number() over (partition by contents order by revision))) as draw
from paired_verdicts
where baseline_revision is not null and revision is not null
order by draw
