-- Grain: one row per judge version of which the store has a record.
select judge_version from instructions
union
select judge_version from ledger
