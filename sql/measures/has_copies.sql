select count(*) > 0 as has_copies from copied_cases
