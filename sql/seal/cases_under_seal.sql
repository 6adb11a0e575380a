-- Grain: one row per case whose item is sealed.
-- Kept as a table.
select case_id from case_rows semi join sealed using (item)
