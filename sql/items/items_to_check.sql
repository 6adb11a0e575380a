-- Grain: one row per staged row that the contract has not seen, or that shares its key.
-- Items of the files that did not change come first, with no row, so that a repeat of one is the row at fault.
with everything as (
    select item, revision, file, null::bigint as row, id, system, false as no_cluster, false as missing_side
    from latest_listings
    where present and not list_contains($replaced, [source, file])
    union all
    select item, revision, file, row, id, system, no_cluster, missing_side from staged
),

repeated as (
    select item, arg_min(concat(file, ', row ' || row), (row is not null, file, row)) as first_place
    from everything
    group by item
    having count(*) > 1
)

select item, file, row, id, first_place, no_cluster, missing_side
from everything
left join repeated using (item)
where first_place is not null or no_cluster or missing_side
    or (row is not null and revision not in (select revision from items))
order by row is not null, file, row
