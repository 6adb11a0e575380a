-- With one column of labels there is nothing to resolve.
select subject, label, 'unanimous' as resolution from votes
