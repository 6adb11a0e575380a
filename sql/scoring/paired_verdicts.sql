-- Grain: one row per pair, and per item that only one side has. A pair's cluster and segment are the baseline's,
-- which the change cannot have moved.
-- Kept as a table.
select
    baseline.revision as baseline_revision,
    new.revision,
    coalesce(baseline.cluster, new.cluster) as cluster,
    coalesce(baseline.segment, new.segment) as segment,
    baseline.outcome as baseline_outcome,
    new.outcome,
    coalesce(new.has_text and baseline.content = new.content, false) as same,
    concat(baseline.content, new.content) as contents,
    case
        when baseline.revision is null then 'only_new'
        when new.revision is null then 'only_baseline'
        when baseline.outcome = 1 and new.outcome <> 1 then 'broken'
        when baseline.outcome = 0 and new.outcome = 1 then 'fixed'
        when -1 in (baseline.outcome, new.outcome) then 'undecided'
        else 'unchanged'
    end as change
from (select * from scored_verdicts where side = 'baseline') as baseline
left join matches on baseline.revision = matches.baseline_revision
full join (select * from scored_verdicts where side = 'new') as new on matches.revision = new.revision
