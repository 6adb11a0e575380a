-- When the newest served answer that had been stored by this $part of annotations was given.
select max(labelled_at) as labelled_at
from annotations
semi join (select packet from assignments where served) as served_packets using (packet)
where part <= $part
