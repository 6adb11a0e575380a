-- Grain: one row, about a file that is being imported.
select
    count(label) as read,
    count(label) filter (item in (select item from population where split = 'development')) as development,
    count(*) filter (outcome = 'added') as added,
    count(*) filter (outcome = 'corrected') as corrected,
    count(*) filter (outcome = 'withdrawn') as withdrawn,
    count(*) filter (outcome = 'superseded') as superseded,
    count(*) filter (outcome = 'left') as left_blank,
    coalesce(list_sort(list_distinct(list(annotator) filter (outcome = 'corrected'))), []) as corrected_for
from import_outcomes
