select count(*) filter (sequence = 1) as added, count(*) filter (sequence > 1) as corrected from new_annotations
