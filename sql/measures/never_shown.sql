-- Grain: one row per labelled case that had not been shown when one judge's instructions were first seen.
select cluster, segment, weight, label, verdict
from focused
where case_id not in (select hash(item, criterion) from shown_before where judge = $judge and criterion = $criterion)
