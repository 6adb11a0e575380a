-- Grain: one row per item revision, criterion, judge, trial and claim: the last judgment of each present version
-- on the item as it is. Only rows written after a version's first can have replaced any.
with baseline as not materialized (
    select judgments.*, coalesce(claim, '') as claim_key
    from judgments
    semi join versions using (judge, criterion, judge_version)
    where variant = ''
),

first_parts as (
    select judge, criterion, min(part) as first_part from baseline group by judge, criterion
),

later as (
    select revision, judge, criterion, trial, claim_key, max(part) as last_part
    from baseline
    inner join first_parts using (judge, criterion)
    where part > first_part
    group by revision, judge, criterion, trial, claim_key
)

select baseline.* exclude (claim_key)
from baseline
left join later using (revision, judge, criterion, trial, claim_key)
where last_part is null or part = last_part
