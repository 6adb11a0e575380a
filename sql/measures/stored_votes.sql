select hash(item, criterion) as subject, annotator, label, adjudicates from counted_votes where claim is null
