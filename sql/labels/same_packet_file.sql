-- Another annotator under whose name this packet's answers have been imported: the very file, or another download of
-- the same work, which gives the same answers at the same moments.
with others as (
    select * from annotations anti join matched using (annotator)
)

select annotator, true as same_file from others semi join matched using (file_digest, packet)
union all
select annotator, false from others semi join matched using (packet, item, criterion, label, labelled_at)
group by annotator
having count(distinct labelled_at) filter (microsecond(labelled_at) % 1000000 > 0) >= 3
order by same_file desc, annotator
limit 1
