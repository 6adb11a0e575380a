-- Grain: as `stressed`, with the excluded cases stressed in the same way.
select * from focused_cases
union all
select cluster, segment, weight, label, verdict from focused_doubts where label is not null
