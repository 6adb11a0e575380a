-- Grain: up to $most contrasts that moved, of different items that are not $sealed, for each probe and arm.
-- The most telling come first: those that the judge had right before the change.
with one_each as (
    select contrast, probe, arm, verdict_before, verdict_after, error, moved, verdict_before = label as was_right
    from probe_steps
    where is_change and (moved <> 0 or failed) and not list_contains($sealed::varchar[], revision)
    qualify row_number() over (partition by probe, arm, revision order by abs(moved) desc, contrast) = 1
)

select contrast, probe, arm, verdict_before, verdict_after, error
from one_each
qualify row_number() over (partition by probe, arm order by abs(moved) desc, was_right desc, contrast) <= $most
order by abs(moved) desc, was_right desc, contrast
