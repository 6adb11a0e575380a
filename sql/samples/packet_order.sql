-- Grain: one row per assignment, with its place in its packet. The order is a shuffle that is never stored, and
-- packets that are out with labellers depend on it: the SHA-256 of ["packet","revision"], as JSON in ASCII.
with names as (
    select packet, array_to_string(list_transform(
        regexp_extract_all(packet, '.'),
        lambda letter: case
            when unicode(letter) < 128 then letter
            when unicode(letter) < 65536 then printf('\u%04x', unicode(letter))
            else printf('\u%04x\u%04x', 55232 + unicode(letter) // 1024, 56320 + unicode(letter) % 1024)
        end
    ), '') as escaped
    from (select distinct packet from assignments)
)

select
    assignments.*,
    row_number() over (
        partition by packet
        order by sha256('["' || escaped || '","' || revision || '"]'), criterion, coalesce(length(claim), 0), claim
    ) as place
from assignments
inner join names using (packet)
