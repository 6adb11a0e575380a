select count(*) as n_former from former_labels
