-- Grain: one row per matched label that is filled in, as the contract reads it.
with keyed as (
    select *, hash(item, criterion, claim, annotator, purpose) as answer_key from matched where label is not null
),

repeated as (
    select answer_key, min(row) as first_row from keyed group by answer_key having count(*) > 1
)

select file, row, id, annotator, revision, n_matches, answer_key, first_row
from keyed
left join repeated using (answer_key)
order by position
