-- Grain: one row per judge version and criterion that was ever measured. A look or a grant shows a try too.
select judge_version, criterion, max(question) as question
from ledger
where event in ('try', 'look', 'grant')
group by judge_version, criterion
