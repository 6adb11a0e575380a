-- Grain: one row. How well the two sides matched.
select
    count(*) as pairs,
    count(*) filter (asks_otherwise) as other_inputs,
    (select count(*) from scored_items where side = 'baseline') - pairs as only_baseline,
    (select count(*) from scored_items where side = 'new') - pairs as only_new
from matches
