select count(*) as n_ungraded from focused_doubts where ungraded and not excluded
