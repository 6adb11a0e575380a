-- Whether this very file has been imported for these annotators, and this kind and blindness.
with wanted as (
    select distinct file_digest, annotator, criterion, kind, blind from matched where label is not null
)

select count(*) = 0 as seen from wanted anti join annotations using (file_digest, annotator, criterion, kind, blind)
