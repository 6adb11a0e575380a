-- How many pairs a compared table holds, and whether any of them counts more than once.
select count(distinct item) as pairs, count(distinct (item, criterion)) < count(*) as repeated from cases
