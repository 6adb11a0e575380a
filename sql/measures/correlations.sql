-- Grain: one row, over the labelled items that one judge passed or failed.
-- Rounded, since the order in which threads add up would otherwise show in the last digits.
with decided as (
    select length, weight, label_passes::int as good, verdict_passes::int as passed, abs(good - passed) as wrong
    from focused
    where verdict_passes is not null
)

select
    count(*) as n_items,
    weighted_correlation(length, passed, weight) as length_with_verdict,
    weighted_correlation(length, good, weight) as length_with_label,
    weighted_correlation(1 - good, wrong, weight) as error_with_failure
from decided
