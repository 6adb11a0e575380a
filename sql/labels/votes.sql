select subject, annotator, label, adjudicates from counted_votes
