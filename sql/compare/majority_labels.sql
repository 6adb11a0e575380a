-- Grain: one row per labelled case of a table with several columns of labels.
-- Kept as a table.
select subject, label, resolution from resolved
