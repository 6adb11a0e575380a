-- Grain: one row per incoming label, with the item that its id names. Items still in their source come first.
with known as (
    select item, revision, source, id, system, epoch, present from new_listings
    union all
    select item, revision, source, id, system, epoch, present from latest_listings anti join new_listings using (item)
),

candidates as (
    select incoming.position, known.item, known.revision, known.present
    from incoming
    inner join known
        on incoming.id = known.id
        and incoming.system is not distinct from (case when $by_system then known.system end)
        and incoming.epoch is not distinct from (case when $by_epoch then known.epoch end)
    where list_contains($sources, known.source)
),

chosen as (
    select
        position,
        arg_max(item, present) as item,
        arg_max(revision, present) as revision,
        case when bool_or(present) then count(*) filter (present) else count(*) end as n_matches
    from candidates
    group by position
)

select incoming.*, chosen.item, chosen.revision, coalesce(chosen.n_matches, 0) as n_matches
from incoming
left join chosen using (position)
where incoming.label is not null or chosen.n_matches = 1
