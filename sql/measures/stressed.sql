-- Grain: one row per labelled case, and per doubtful one that could be an error of the judge's.
select * from focused_cases
union all
select cluster, segment, weight, label, verdict from focused_doubts where label is not null and not excluded
