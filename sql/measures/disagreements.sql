-- Grain: one row per row of `listed`, with its texts. One query for all judges, as the texts are costly to reach.
-- False passes come first, and errors last.
with said as (
    select listed.*, verdicts.trial, verdicts.verdict, verdicts.rationale, verdicts.order_shown
    from listed
    inner join verdicts using (case_id, judge)
)

select
    said.judge,
    said.kind,
    case_rows.criterion,
    case_rows.id,
    case_rows.system,
    case_rows.slice_values,
    case_rows.label,
    said.verdict,
    said.order_shown,
    (
        select arg_min(other.verdict, other.trial) from said as other
        where other.case_id = said.case_id and other.judge = said.judge and other.order_shown <> said.order_shown
    ) as verdict_swapped,
    cut(said.rationale, $characters) as rationale,
    cut(case_rows.notes, $characters) as notes,
    cut(case_rows.input, $characters) as input,
    cut(case_rows.context, $characters) as context,
    cut(case_rows.reference, $characters) as reference,
    cut(case_rows.output, $characters) as output,
    cut(case_rows.output_b, $characters) as output_b
from said
inner join case_rows using (case_id)
where said.trial = 0
order by
    said.subject,
    list_position(['false_pass', 'false_block', 'differs', 'abstained', 'error'], said.kind),
    case_rows.id,
    case_id
