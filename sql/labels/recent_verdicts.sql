-- Grain: one row per item and criterion for a spot check: the $most latest that a judge decided and nobody has looked at.
-- The choice takes no notice of the verdict, so the errors found can be set beside the offline rates.
select
    arrivals.item, arrivals.revision, latest.criterion, null as claim,
    [{'who': latest.judge, 'label': latest.verdict, 'reason': coalesce(latest.rationale, '')}] as opinions
from current_judgments as latest
inner join arrivals using (revision)
anti join annotations on arrivals.item = annotations.item and latest.criterion = annotations.criterion
where latest.judge = $judge and latest.trial = 0 and latest.claim is null and latest.verdict not in ('abstain', 'error')
    and arrivals.item not in (select item from sealed)
order by arrived_at::date desc, uniform($seed, 'order', arrivals.item), latest.criterion
limit $most
