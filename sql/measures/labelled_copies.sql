-- Grain: as `copied_cases`.
select case_id, hash(copy_key, cases.criterion, segment) as original
from cases
inner join labelled_texts using (case_id)
where cases.label is not null
qualify count(*) over (partition by copy_key, cases.criterion, segment) > 1
