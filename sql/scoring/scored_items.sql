-- Grain: one row per item to score. Its side is the baseline, or the new version.
-- The baseline is a source of its own if there $is_apart, and otherwise the items of $baseline_system.
with sided as (
    select
        revision, id, system, epoch, cluster, slice_values, high_risk,
        case
            when case when $is_apart then source = 'baseline' else system = $baseline_system::varchar end
                then 'baseline'
            else 'new'
        end as side,
        case side when 'new' then $system::varchar else $baseline_system::varchar end as wanted
    from population
    where split = 'acceptance'
),

chosen as (
    select * exclude (wanted) from sided where wanted is null or system = wanted
),

numbered as (
    select slice_values, system, row_number() over (order by slice_values, system) - 1 as segment
    from (select distinct slice_values, system from chosen)
)

select
    chosen.*,
    segment,
    name_of([input, output, context, to_json(reference)::varchar, messages, claims]) as content,
    coalesce(output, messages) is not null as has_text
from chosen
inner join numbered
    on chosen.slice_values = numbered.slice_values and chosen.system is not distinct from numbered.system
inner join items using (revision)
