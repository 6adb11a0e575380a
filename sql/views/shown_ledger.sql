-- Grain: one row per event on a judge version, criterion, slice and role.
select * from ledger
