-- Grain: one row for all pairs, and one for those whose verdict changed: each side's mean of one $trait.
-- The trait is the length of the answer or of its context, or whether the answer matches $pattern.
with measured as (
    select
        revision,
        case $trait::varchar
            when 'answer' then length(coalesce(output, ''))
            when 'context' then length(coalesce(context, ''))
            else regexp_matches(coalesce(output, ''), $pattern::varchar, 'i')::integer
        end as amount
    from staged
),

both_sides as (
    select change, baseline.amount as old, new.amount as new
    from paired_verdicts
    inner join measured as baseline on baseline_revision = baseline.revision
    inner join measured as new on paired_verdicts.revision = new.revision
)

select false as changed, count(*) as pairs, avg(old) as old, avg(new) as new from both_sides
union all
select true, count(*), avg(old), avg(new) from both_sides where change in ('fixed', 'broken')
order by changed
