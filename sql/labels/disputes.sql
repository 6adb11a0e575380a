-- Grain: one row per subject on which labellers disagree and nobody has ruled, in a shuffled order.
select
    labels.item, labels.revision, labels.criterion, labels.claim,
    list({'who': votes.annotator, 'label': votes.label, 'reason': coalesce(votes.notes, '')} order by votes.annotator)
        as opinions
from labels
inner join counted_votes as votes
    on labels.item = votes.item and labels.criterion = votes.criterion and labels.claim is not distinct from votes.claim
where labels.resolution = 'unresolved'
group by labels.item, labels.revision, labels.criterion, labels.claim
order by uniform($seed, 'order', labels.item), labels.criterion, labels.claim
