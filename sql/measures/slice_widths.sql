-- Grain: one row per slice column, `system` included.
with named as (
    select unnest($names::varchar[] || ['system']) as name, unnest(slice_values || [system]) as value
    from segments
)

select name, count(distinct value) as n_values from named group by name order by name
