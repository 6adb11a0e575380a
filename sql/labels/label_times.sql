-- Grain: one row per criterion: when its $count-th newest qualification label was made, or its oldest if it has fewer.
with newest as (
    select criterion, labelled_at
    from labels
    inner join population using (item)
    where split = 'qualification' and claim is null and label <> 'abstain'
    qualify row_number() over (partition by criterion order by labelled_at desc) <= $count
)

select criterion, min(labelled_at) as labelled_at from newest group by criterion
