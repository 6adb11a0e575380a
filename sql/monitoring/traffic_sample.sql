-- Grain: one row per sampled item, of those that came after write $after. Every judge gets the same ones.
select revision, high_risk from arrivals
where arrived_in > $after
order by uniform($seed, 'traffic', item)
limit $most
