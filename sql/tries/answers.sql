-- Grain: one row per labelled case and judge: its verdict, and all that an error could have in common with others.
-- `kind` is null where the verdict is the label. `*_at` are positions on the scale.
select
    graded.judge,
    graded.criterion,
    case_id,
    graded.cluster,
    graded.weight,
    graded.length,
    graded.label as label_at,
    graded.verdict as verdict_at,
    case
        when verdicts.verdict = case_rows.label then null
        when verdicts.verdict = 'error' then 'unreadable'
        when not graded.decided then 'abstention'
        when graded.label_passes is null then 'wrong_preference'
        when graded.label_passes = graded.verdict_passes then 'wrong_level'
        when graded.verdict_passes then 'false_pass'
        else 'false_block'
    end as kind,
    case_rows.revision,
    case_rows.id,
    case_rows.system,
    case_rows.slice_values,
    case_rows.high_risk,
    case_rows.label,
    case_rows.notes,
    length(case_rows.output) - length(case_rows.output_b) as a_longer_by,
    verdicts.verdict,
    verdicts.score,
    verdicts.rationale,
    verdicts.order_shown
from graded
inner join case_rows using (case_id)
inner join verdicts using (case_id, judge)
where verdicts.trial = 0
order by case_rows.id, case_rows.system, case_id
