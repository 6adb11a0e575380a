-- Grain: one row per chosen example: labelled development items of distinct clusters, taking each label in turn.
-- Short ones are preferred, as every call pays for them.
with candidates as (
    select population.revision, labels.label, labels.notes, population.length > 2000 as long,
        uniform($seed, 'example', population.item) as draw
    from labels
    inner join population using (item)
    where split = 'development' and criterion = $criterion and claim is null and label <> 'abstain'
    qualify row_number() over (partition by cluster order by draw) = 1
)

select revision, label, notes
from candidates
order by row_number() over (partition by label order by long, draw), label
limit $most
