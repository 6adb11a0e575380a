-- Grain: one row per labelled case whose text another labelled case of its segment repeats. Copies share `original`.
-- Filled from labelled_copies.
create table copied_cases (
    case_id ubigint,
    original ubigint
)
