-- Grain: one row per case whose verdict says too much for the judge, as it may have been mended on it.
-- Filled from shown_cases.
create table fitted_cases (
    case_id ubigint
)
