-- Grain: one row per item revision, criterion, codebook, claim, annotator and purpose (for a label source, per item and
-- entry): the answer given last. Its label is null if it was withdrawn. A label source is read afresh by each run, so
-- its last word is the one stored last.
select annotations.*
from annotations
where purpose <> 'exclusion'
qualify row_number() over (
    partition by
        case when label_source is null then revision || criterion_version else item || label_source end,
        criterion, claim, annotator, case when label_source is null then purpose end
    order by case when label_source is null then labelled_at end desc, part desc
) = 1
