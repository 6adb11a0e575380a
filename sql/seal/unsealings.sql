-- Grain: one row per time that a person unsealed the labelled items, oldest first.
select actor as "by", reason, strftime(written_at, '%Y-%m-%dT%H:%M:%S+00:00') as time, count(distinct item) as items
from showings
where occasion = 'unsealing'
group by part, actor, reason, written_at
order by part
