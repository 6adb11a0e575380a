-- Grain: one row per measured split and combination of slice values and system, once the new listings are stored.
with coming as (
    select source, present, split, slices, system from new_listings
    union all
    select source, present, split, slices, system from latest_listings anti join new_listings using (item)
)

select distinct split, list_transform($slice_columns::varchar[], lambda name: slices[name]) as slice_values, system
from coming
inner join configured_sources using (source)
where split <> 'acceptance' and (present or retains)
