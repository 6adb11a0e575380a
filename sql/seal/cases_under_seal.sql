-- Grain: one row per case whose item is sealed.
select case_id from case_rows semi join sealed using (item)
