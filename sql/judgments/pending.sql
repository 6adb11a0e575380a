-- Grain: one row per item that one judge has yet to grade: those of $split if it is given, else those that are
-- doubtful or have a label, stale ones included, since they are about to be labelled again. Qualification comes first.
with wanted as (
    select population.revision, population.high_risk, population.split, versions.criterion
    from population
    inner join versions on versions.judge = $judge
    left join (select * from labels where claim is null) as labels
        on population.item = labels.item and versions.criterion = labels.criterion
    left join doubtful on population.item = doubtful.item and versions.criterion = doubtful.criterion
    where case
        when $split::varchar is null then population.split <> 'acceptance' and coalesce(labels.item, doubtful.item) is not null
        else population.split = $split and (labels.label <> 'abstain' or not $labelled)
    end
),

done as (
    select revision, criterion from delivered
    where judge = $judge and (error_cause is null or (error_cause = 'judge' and not $retry_errors))
)

select revision, any_value(high_risk) as high_risk, list(criterion) as criteria
from wanted
anti join done using (revision, criterion)
group by revision, split
order by split desc, revision
