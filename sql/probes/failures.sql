-- Grain: up to $most calls without a verdict, of different items, for each probe and arm, and as many that
-- are $sealed. A change comes before a control.
with one_each as (
    select contrast, probe, arm, verdict_before, verdict_after, error, is_control,
        list_contains($sealed::varchar[], revision) as is_sealed
    from probe_steps
    where failed and (is_change or is_control or counts = 'repeats')
    qualify row_number() over (partition by probe, arm, revision order by is_control, contrast, error) = 1
)

select *
from one_each
qualify row_number() over (partition by probe, arm, is_sealed order by is_control, contrast) <= $most
order by is_control, contrast
