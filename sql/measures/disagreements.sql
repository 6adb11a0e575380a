-- Grain: one row per row of `listed`, with its texts. One query for all judges, as the texts are costly to reach.
select
    listed.judge,
    case_rows.criterion,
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
inner join verdicts using (case_id, judge)
where verdicts.trial = 0
order by listed.subject, listed.rank, case_rows.id, case_id
