select count(*) as n_ungraded from graded where judge = $judge and criterion = $criterion and ungraded
