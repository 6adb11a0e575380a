-- Grain: one row per chosen example, which is always a labelled development item. With $names, those in that order.
-- Without, items of distinct clusters, taking each label in turn. Short ones are preferred, as every call pays for them.
with labelled as (
    select population.revision, population.id, population.system, population.cluster, labels.label, labels.notes,
        population.length > 2000 as long, uniform($seed, 'example', population.item) as draw
    from labels
    inner join population using (item)
    where split = 'development' and criterion = $criterion and claim is null and label <> 'abstain'
),

named as (
    select revision, label, notes, name, place
    from labelled
    inner join unnest($names::varchar[]) with ordinality as listed (name, place) on name in (id, id || '/' || system)
    qualify row_number() over (partition by place order by draw) = 1
),

candidates as (
    select * from labelled
    where len($names::varchar[]) = 0
    qualify row_number() over (partition by cluster order by draw) = 1
),

drawn as (
    select revision, label, notes, null, row_number() over (partition by label order by long, draw) from candidates
)

select revision, label, notes, name
from (from named union all from drawn)
order by place, label
limit $most
