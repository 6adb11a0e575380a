-- Grain: one row per present item that the server could deal: those in the sample, and the doubtful ones.
select revision, input, output, output_b, context, reference, messages, claims
from items
semi join (
    select revision from population
    where item in (select item from samples where selected) or item in (select item from doubtful)
) as dealable using (revision)
