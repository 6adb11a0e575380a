-- Grain: one row per staged row that could break the items' contract, in the shape that the contract checks.
-- Clean files have none, and so spare loading its library.
with repeated as (
    select item, arg_min(concat(file, ', row ', row), (file, row)) as first_place
    from staged
    semi join (select item from staged group by item having count(*) > 1) using (item)
    group by item
)

select item, file, row, id, first_place, no_cluster, missing_side
from staged
left join repeated using (item)
where first_place is not null or no_cluster or missing_side or id is null or length(id) > $longest_id
order by file, row
