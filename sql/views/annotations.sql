-- Grain: one row per annotation, corrections included.
select shown.id, shown.system, shown.split, annotations.*
from annotations
inner join shown_revisions as shown using (revision)
