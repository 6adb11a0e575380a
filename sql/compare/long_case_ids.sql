select case_id from long_cases order by position
