select count(distinct part) as n_batches from assignments where purpose = $purpose and served is not true
