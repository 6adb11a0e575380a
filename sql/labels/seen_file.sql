-- Whether this very file has been imported for these annotators, and this kind and blindness, and was read as it is
-- now. Read by another column, or with other words, it gives labels that differ from the last time or are new.
with imported as (
    select * from annotations where label_source is null
),

wanted as (
    select * from matched where label is not null
),

held as (
    select
        item, criterion, claim, annotator, purpose,
        arg_max(label, part) filter (file_digest in (select file_digest from wanted)) as from_this_file
    from imported
    group by item, criterion, claim, annotator, purpose
)

select
    not exists (from wanted anti join imported using (file_digest, annotator, criterion, kind, blind))
    and not exists (
        from wanted
        left join held
            on wanted.item = held.item and wanted.criterion = held.criterion and wanted.annotator = held.annotator
            and wanted.claim is not distinct from held.claim and wanted.purpose = held.purpose
        where held.item is null or held.from_this_file <> wanted.label
    ) as seen
