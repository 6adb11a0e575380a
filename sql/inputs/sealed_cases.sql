-- Grain: one row per case that is counted but never listed. `compare` has none.
-- Filled from cases_under_seal.
create table sealed_cases (
    case_id ubigint
)
