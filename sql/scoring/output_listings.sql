-- Grain: one row per staged row, as its listing would be in a store that held nothing else.
select
    item, revision, source, file, id, system, system_b, epoch, cluster, cluster_key, copy_key, slices, time,
    length(output) as length, true as present, 'acceptance' as split, 1 as part, null::timestamp as written_at
from staged
