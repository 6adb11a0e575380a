-- Grain: one row per labelled case and judge. `label` and `verdict` are positions on the scale.
select
    verdicts.judge,
    cases.criterion,
    cases.case_id,
    cases.cluster,
    cases.segment,
    cases.weight,
    cases.length,
    cases.label,
    cases.label_passes,
    cases.mean_level,
    outcomes.position as verdict,
    outcomes.decided,
    outcomes.passes as verdict_passes,
    verdicts.score,
    verdicts.confidence,
    verdicts.ungraded
from verdicts
inner join cases using (case_id)
inner join outcomes on cases.criterion = outcomes.criterion and verdicts.verdict = outcomes.outcome
where verdicts.trial = 0 and cases.label is not null
