-- An import of this very table under another name, which alone would make it another labeller's.
select file, annotator from annotations
semi join matched using (file_digest, criterion)
where label_source is null and not exists (from annotations semi join matched using (file_digest, annotator))
order by part, annotator
limit 1
