-- Grain: the rows of `showings` that stand in for those of a lost store. A blank criterion counts for every one.
-- The row without an item stands for all that are not sealed, whenever they come.
select null::varchar as item, null::varchar as cluster, '' as criterion, 'lost' as occasion
union all
select item, cluster, '', 'lost' from population where $is_seal_broken::boolean and split = 'qualification'
