-- Grain: one row per item of one judge's sentinel: at most $size, from distinct clusters, none for acceptance.
-- Graded items come first, since their stored verdicts tie the sentinel to the evidence. Up to a quarter of the places
-- are kept for items that it failed: where failures are rare, a judge that began to pass everything would change too few.
with graded as (
    select
        revision,
        bool_or(list_contains($failing::varchar[], criterion || ':' || verdict)) as failed,
        bool_or(verdict = 'error') as erred
    from current_judgments
    where judge = $judge and trial = 0 and claim is null
    group by revision
),

candidates as (
    select
        revision, high_risk, failed is null as ungraded, coalesce(failed, false) as failed,
        uniform($seed, 'sentinel', item) as draw
    from population
    left join graded using (revision)
    where split <> 'acceptance' and erred is not true
    qualify row_number() over (partition by cluster order by ungraded, draw) = 1
)

select revision, high_risk
from candidates
order by failed and row_number() over (partition by failed order by draw) <= $size / 4 desc, ungraded, draw
limit $size
