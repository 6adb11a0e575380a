-- Grain: one row per row of `listed`, with its texts. One query for all judges, as the texts are costly to reach.
-- False passes come first, and errors last.
with said as (
    select listed.*, verdicts.trial, verdicts.verdict, verdicts.rationale, verdicts.order_shown
    from listed
    inner join verdicts using (case_id, judge)
),

-- On its own, or the join below would hold the texts of every case.
listed_cases as materialized (
    select * from case_rows semi join listed using (case_id)
)

select
    said.judge,
    said.kind,
    listed_cases.criterion,
    listed_cases.id,
    listed_cases.system,
    listed_cases.slice_values,
    listed_cases.label,
    said.verdict,
    said.order_shown,
    (
        select arg_min(other.verdict, other.trial) from said as other
        where other.case_id = said.case_id and other.judge = said.judge and other.order_shown <> said.order_shown
    ) as verdict_swapped,
    cut(said.rationale, $characters) as rationale,
    cut(listed_cases.notes, $characters) as notes,
    cut(listed_cases.input, $characters) as input,
    cut(listed_cases.context, $characters) as context,
    cut(listed_cases.reference, $characters) as reference,
    cut(listed_cases.output, $characters) as output,
    cut(listed_cases.output_b, $characters) as output_b
from said
inner join listed_cases using (case_id)
where said.trial = 0
order by
    said.subject,
    list_position(['false_pass', 'false_block', 'differs', 'abstained', 'error'], said.kind),
    listed_cases.id,
    case_id
