-- Grain: one row per run that has left a row in the ledger.
select distinct run from ledger where run is not null
