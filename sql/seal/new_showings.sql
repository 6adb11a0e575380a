-- Grain: one row per qualification item and criterion in `displayed` that is not on record as shown.
select distinct item, cluster, criterion, $occasion::varchar as occasion
from (select item, cluster, criterion from displayed inner join population using (revision) where split = 'qualification')
anti join showings using (item, cluster, criterion)
