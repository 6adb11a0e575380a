-- Grain: one row per finding of a check on a judge version and criterion.
select * from checks
