-- Grain: one row per cluster, label, verdict and whether the answer is from one of the systems in $own.
-- Of a pair it is the answer that lost, so pairs that neither side won are left out.
with sourced as (
    select
        graded.*,
        case
            when not $pairwise or case_rows.label = 'B' then population.system
            when case_rows.label = 'A' then population.system_b
        end as author
    from graded
    inner join case_rows using (case_id)
    inner join population using (item)
    where graded.judge = $judge and graded.criterion = $criterion
)

select
    cluster as unit, 1 as copies, list_contains($own::varchar[], author) as own, label, verdict,
    count(*) as count, fsum(weight) as weight
from sourced
where author is not null
group by all
order by unit, own, label, verdict
