-- Grain: one row per annotation that a label source adds. It withdraws what it said before of an item with a blank,
-- or by naming the item and no longer giving that annotator's answer.
with given as (
    select * from bound_answers where label is not null
),

held as (
    select * from latest_answers semi join matched using (item, label_source) where label is not null
),

withdrawn as (
    select distinct on (held.item, held.criterion, held.claim, held.annotator)
        named.* replace (
            null as label, null as notes, held.criterion as criterion, held.criterion_version as criterion_version,
            held.claim as claim, held.annotator as annotator
        ),
        coalesce(sequences.sequence, 0) + 1 as sequence
    from held
    anti join given
        on held.item = given.item and held.criterion = given.criterion
        and held.claim is not distinct from given.claim and held.annotator = given.annotator
    inner join matched as named on held.item = named.item
    left join sequences
        on named.revision = sequences.revision and held.criterion = sequences.criterion
        and held.claim is not distinct from sequences.claim and held.annotator = sequences.annotator
    order by held.item, held.criterion, held.claim, held.annotator, named.position
),

changed as (
    select given.*
    from given
    left join held
        on given.item = held.item and given.criterion = held.criterion
        and given.claim is not distinct from held.claim and given.annotator = held.annotator
    where (given.label, given.notes, given.kind, given.blind, given.purpose, given.source_version)
        is distinct from (held.label, held.notes, held.kind, held.blind, held.purpose, held.source_version)
)

select *, $label_sources::varchar[] as label_sources
from (select * from changed union all by name select * from withdrawn)
