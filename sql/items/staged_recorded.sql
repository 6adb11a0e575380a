-- Grain: one row per row of a source file: its revision, and the columns of recorded verdicts.
select staged_file.revision, columns('^recorded_')
from source_rows
inner join staged_file on source_rows.__row__ = staged_file.row
