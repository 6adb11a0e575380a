-- Grain: one row per item that a probe sample could take, at most $size for each side, best first:
-- those already drawn, then one from each cluster. A drawn item stays although it has left its source.
with as_it_is as (
    select revision, verdict, variant = $variant as drawn, 1 + drawn::integer as precedence
    from probe_answers
    where variant in ($variant, 'probe:scout')
    union all
    select revision, verdict, false, 0
    from current_judgments
    where judge = $judge and criterion = $criterion and trial = 0 and claim is null
        and error_cause is distinct from 'transport'
),

known as (
    select revision, arg_max(verdict, precedence) as verdict, bool_or(drawn) as drawn from as_it_is group by revision
),

open_items as (
    select
        listed.revision, listed.id, listed.cluster, listed.system, listed.system_b,
        coalesce(population.high_risk, false) as high_risk,
        known.verdict,
        coalesce(known.drawn, false) as drawn,
        case
            when known.verdict is null then 'unknown'
            when known.verdict = 'error' then 'error'
            when $pairs then 'pick'
            when probe_levels.passes then 'pass'
            when not probe_levels.passes then 'fail'
            else 'other'
        end as side,
        uniform($seed, 'probe', listed.item) as draw
    from latest_listings as listed
    left join population on listed.item = population.item
    left join known on listed.revision = known.revision
    left join probe_levels on known.verdict = probe_levels.outcome
    where listed.split <> 'acceptance' and list_contains($sources::varchar[], listed.source)
        and (population.item is not null or known.drawn)
        and not list_contains($taken::varchar[], listed.revision)
),

spread as (
    select *, row_number() over (partition by cluster order by drawn desc, side = 'unknown', draw) as turn
    from open_items
)

select * exclude (turn, draw)
from spread
qualify row_number() over (partition by side order by drawn desc, case when not drawn then turn end, draw) <= $size
order by drawn desc, case when not drawn then turn end, draw
