-- Grain: one row per case that had been shown when one judge's instructions were first seen.
select hash(item, criterion) as case_id from shown_before where judge = $judge and criterion = $criterion
