-- Grain: one row per distinct content that a judge graded when files were scored before.
-- Filled from verdicts_to_keep.
create table kept_verdicts (
    content varchar,
    high_risk boolean,
    verdict varchar,
    score double,
    rationale varchar,
    served_model varchar,
    calls integer
)
