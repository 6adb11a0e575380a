-- Grain: that of `item_rows`, for a table with several columns of labels.
select item_rows.*, label, resolution
from item_rows
left join majority_labels on case_id = subject
