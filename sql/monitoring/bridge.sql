-- Grain: one row per pair of verdicts that two versions of a judge gave to the same items.
with paired as (
    select
        revision,
        arg_max(verdict, part) filter (judge_version = $old) as old_verdict,
        arg_max(verdict, part) filter (judge_version = $new) as new_verdict
    from judgments
    where judge = $judge and criterion = $criterion and judge_version in ($old, $new)
        and variant = '' and trial = 0 and claim is null and error_cause is distinct from 'transport'
    group by revision
)

select
    old_verdict,
    new_verdict,
    count(*) as n_items,
    count(label) as n_labelled,
    count(*) filter (old_verdict <> label and new_verdict = label) as n_fixed,
    count(*) filter (old_verdict = label and new_verdict <> label) as n_broken
from paired
semi join (select revision from population where split <> 'acceptance') using (revision)
left join (select revision, label from labels where criterion = $criterion and claim is null and label <> 'abstain')
    using (revision)
where old_verdict is not null and new_verdict is not null
group by old_verdict, new_verdict
order by old_verdict, new_verdict
