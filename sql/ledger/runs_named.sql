-- Grain: one row per run that has left a row in the ledger or the checks.
select run from ledger where run is not null
union
select run from checks where run is not null
