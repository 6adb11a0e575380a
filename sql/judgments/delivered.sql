-- Grain: one row per judge, item revision and criterion that its present version has answered, well or with an error.
-- A call that an outage kept from the judge is no answer.
select judge, revision, criterion, error_cause
from current_judgments
where trial = 0 and claim is null and error_cause is distinct from 'transport'
