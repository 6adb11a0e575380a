-- With one column of labels there is nothing to resolve.
select subject, label, 'unanimous' as resolution, try_cast(label as integer)::double as mean_level from votes
