-- Grain: one row per item of the measured split and criterion, in the shape of `case_rows`.
select
    case_labels.*,
    items.input,
    items.context,
    nullif(array_to_string(items.reference, chr(10)), '') as reference,
    items.output,
    items.output_b
from case_labels
left join items using (revision)
