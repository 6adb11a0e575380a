-- Grain: one row per item of the configured sources.
select listed_members.*
from listed_members
inner join configured_sources using (source)
where present or retains
