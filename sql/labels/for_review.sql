-- Grain: one row per item and criterion that a person should look at again, in a shuffled order:
-- those on which a judge differs from the label or, for its $queue, those that it left undecided.
select
    population.item, population.revision, latest.criterion, null as claim,
    list_filter([
        {'who': latest.judge, 'label': latest.verdict, 'reason': coalesce(latest.rationale, latest.stop_reason, '')},
        {'who': 'the label', 'label': labels.label, 'reason': coalesce(labels.notes, '')}
    ], lambda opinion: opinion.label is not null) as opinions
from current_judgments as latest
inner join population using (revision)
left join labels on population.item = labels.item and latest.criterion = labels.criterion and labels.claim is null
where latest.judge = $judge and latest.trial = 0 and latest.claim is null and population.split <> 'acceptance'
    and population.item not in (select item from sealed)
    and case
        when $queue then latest.verdict = 'abstain' or latest.error_cause = 'judge'
        else latest.verdict not in ('abstain', 'error', labels.label) and labels.label <> 'abstain'
    end
order by uniform($seed, 'order', population.item), latest.criterion
