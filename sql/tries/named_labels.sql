-- Grain: one row per labelled development item that has this id, and this system if one is given.
select distinct item, system
from labels
inner join population using (item)
where split = 'development' and claim is null and label <> 'abstain'
    and id = $id and ($system::varchar is null or system = $system)
