-- Grain: one row per item and criterion that has a label, resolved, unresolved or stale.
select
    item, shown.id, shown.system, shown.split, shown.sealed,
    labels.criterion, labels.label, labels.resolution, labels.adjudicator, labels.kind, labels.blind, labels.notes,
    labels.labelled_at
from labels
inner join shown_population as shown using (item)
where labels.claim is null
