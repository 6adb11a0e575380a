-- A row if the ledger shows that a run has decided something, although its folder may be gone.
select run from ledger where run is not null limit 1
