-- Grain: one row per staged row that the contract has not seen, or that shares its key.
-- Items of the files that did not change come first, with no row, so that a repeat of one is the row at fault.
with everything as not materialized (
    select item, file, null::bigint as row, id, false as no_cluster, false as missing_side
    from latest_listings
    semi join staged using (item)
    where present and not list_contains($replaced, [source, file])
    union all
    select item, file, row, id, no_cluster, missing_side from staged
),

repeated as (
    select item, arg_min(concat(file, ', row ' || row), (row is not null, file, row)) as first_place
    from everything
    semi join (select item from everything group by item having count(*) > 1) using (item)
    group by item
),

unseen as (
    select item from staged anti join items using (revision)
)

select item, file, row, id, first_place, no_cluster, missing_side
from everything
left join repeated using (item)
where first_place is not null or no_cluster or missing_side or item in (select item from unseen)
order by row is not null, file, row
