-- Grain: one row per judge version that a run from before the seal names in its manifest.
create table earlier_versions (
    judge_version varchar
)
