-- Grain: one row. It counts the qualification items whose labeller first saw a failure, and turned it into a pass
-- after a judge had passed it. A ruling is a second person's, and is not among them.
with turned as (
    select revision, criterion, max(annotations.written_at) as turned_at
    from annotations
    inner join criteria on annotations.criterion = criteria.id
    where purpose = 'label' and kind <> 'model' and claim is null and label <> 'abstain'
    group by revision, criterion, criterion_version, annotator, failing
    having list_contains(failing, arg_min(label, part)) and not list_contains(failing, arg_max(label, part))
)

select count(distinct (revision, criterion)) as n_items
from turned
inner join labels using (revision, criterion)
inner join criteria on turned.criterion = criteria.id
semi join (select revision from population where split = 'qualification') using (revision)
where claim is null and resolution <> 'adjudicated' and not list_contains(failing || ['abstain'], label) and exists (
    from judgments
    where judgments.revision = turned.revision and judgments.criterion = turned.criterion and variant = ''
        and written_at <= turned_at and not list_contains(failing || ['abstain', 'error'], verdict)
)
