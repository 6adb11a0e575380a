-- Grain: one row per pair of a baseline item and a new one that share an id, or with $by_input an input.
-- With $by_system they share a system too. Items that share all of that are paired in an order that no verdict sways.
with keyed as (
    select
        side,
        revision,
        hash(input) as asked,
        case when $by_input then input else scored_items.id end as key,
        case when $by_system then coalesce(scored_items.system, '') else '' end as of_system,
        case when $by_input then hash(context, reference) end as setting,
        case when $by_input then '' else coalesce(scored_items.epoch, '') end as of_epoch,
        scored_items.epoch,
        row
    from scored_items
    inner join staged using (revision)
),

numbered as (
    select
        side, revision, asked, key, of_system, of_epoch,
        row_number() over (partition by side, key, of_system, of_epoch order by setting, epoch, row, revision) as turn
    from keyed
    where key is not null
)

select baseline.revision as baseline_revision, new.revision, baseline.asked <> new.asked as asks_otherwise
from numbered as baseline
inner join numbered as new using (key, of_system, of_epoch, turn)
where baseline.side = 'baseline' and new.side = 'new'
