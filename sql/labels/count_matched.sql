select count(label) as n_labels from matched
