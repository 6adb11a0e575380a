-- Grain: one row per item revision, probe variant and trial that one judge's present version has answered.
-- A call that did not get through is no answer. `score` is a probability, so an ordinal level is left out.
select
    revision,
    variant,
    trial,
    verdict,
    error,
    case when verdict in ('pass', 'fail', 'abstain') then score end as score,
    probe_levels.level,
    probe_levels.passes,
    probe_levels.decided
from judgments
semi join versions using (judge, criterion, judge_version)
inner join probe_levels on judgments.verdict = probe_levels.outcome
where judge = $judge and criterion = $criterion and starts_with(variant, 'probe:') and claim is null
    and error_cause is distinct from 'transport'
qualify row_number() over (partition by revision, variant, trial order by part desc) = 1
