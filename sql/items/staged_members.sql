-- Grain: one row per item that is staged, or was ever ingested.
select * from changed_rows
union all
select * from listed_members anti join changed_rows using (item)
