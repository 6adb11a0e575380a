-- Grain: one row per time that a person unsealed the labelled items, oldest first.
select actor as "by", reason, written_at as time, count(distinct item) as items
from showings
where occasion = 'unsealing'
group by part, actor, reason, written_at
order by part
