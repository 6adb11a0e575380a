-- Grain: one row per revision, criterion, claim and annotator of the matched items: the number of the last answer.
select revision, criterion, claim, annotator, max(sequence) as sequence
from annotations
semi join matched using (item)
group by revision, criterion, claim, annotator
