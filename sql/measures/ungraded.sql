select count(*) as n_ungraded from focused where ungraded
