-- Grain: one row per listed case on which one judge differs from the label: false passes first, errors last.
with listed as materialized (
    select case_id, case when verdict_passes and not label_passes then 0 when decided then 1 else 2 end as rank
    from focused
    where verdict <> label and not ungraded
    order by rank, hash(cluster, label), case_id
    limit $most
)

select
    case_rows.id,
    case_rows.system,
    case_rows.slice_values,
    case_rows.label,
    verdicts.verdict,
    left(verdicts.rationale, $characters) as rationale,
    left(case_rows.notes, $characters) as notes,
    left(case_rows.input, $characters) as input,
    left(case_rows.output, $characters) as output,
    left(case_rows.output_b, $characters) as output_b
from listed
inner join case_rows using (case_id)
inner join verdicts using (case_id)
where verdicts.judge = $judge and verdicts.trial = 0
order by listed.rank, case_rows.id, case_id
