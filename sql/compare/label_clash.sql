select id, file, __row__, first_row
from long_cases
where has_label and labels is distinct from first_labels
order by position
limit 1
