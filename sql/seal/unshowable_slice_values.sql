-- Grain: one row per slice column and value, in lower case, that only sealed and acceptance items have.
with valued as (
    select
        unnest($columns::varchar[]) as name,
        lower(unnest(slice_values)) as value,
        split = 'acceptance' or item in (select item from sealed) as is_hidden
    from population
)

select name, value from valued where value is not null group by name, value having bool_and(is_hidden)
