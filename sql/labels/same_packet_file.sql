-- Another annotator under whose name this very packet file has been imported.
select annotator from annotations
semi join matched using (file_digest, packet)
anti join matched using (annotator)
order by annotator
limit 1
