-- Grain: one row per annotation that an imported file adds.
select *, $label_sources::varchar[] as label_sources from import_outcomes where is_stored
