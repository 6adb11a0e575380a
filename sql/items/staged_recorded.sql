-- Grain: one row per row of a source file: its revision, and the columns of recorded verdicts.
select staged.revision, columns('^recorded_')
from source_rows
inner join staged on source_rows.__row__ = staged.row
