-- Grain: one row per run that has left a row in the ledger or the checks.
select run from runs_in_ledger
union
select run from checks where run is not null
