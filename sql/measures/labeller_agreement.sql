-- Grain: one row per judge, and one with a null judge for the labellers among themselves.
with decided as (
    select case_id, annotator, label from labeller_answers where decided
    qualify count(*) over (partition by case_id) > 1
)

select null as judge, avg((one.label = other.label)::int) as agreement
from decided as one
inner join decided as other on one.case_id = other.case_id and one.annotator < other.annotator
union all
select verdicts.judge, avg((verdicts.verdict = decided.label)::int)
from decided
inner join verdicts using (case_id)
where verdicts.trial = 0 and verdicts.verdict not in ('abstain', 'error')
group by verdicts.judge
order by judge
