-- Grain: one row per criterion whose labels were not all sampled, and hold fewer of one recorded judge's passes than
-- chance allows (by three standard errors). `pass_weight` would give those passes their share among all the cases.
-- A segment that has no label is left out, as the labels do not claim to speak for it.
with decided as (
    select criterion, slice_values, system, weight, label is not null as is_labelled, outcomes.passes
    from case_labels
    semi join unsampled using (criterion)
    inner join current_judgments using (revision, criterion)
    inner join outcomes using (criterion)
    where judge = $judge and trial = 0 and claim is null and doubt is null and not set_apart
        and outcomes.outcome = verdict and outcomes.decided
    qualify bool_or(is_labelled) over (partition by criterion, slice_values, system)
),

shares as (
    select
        criterion,
        avg(passes::int) as of_all,
        sum(passes::int * weight) filter (is_labelled) / sum(weight) filter (is_labelled) as of_labelled,
        sum(weight) filter (is_labelled) ** 2 / sum(weight ** 2) filter (is_labelled) as n_effective,
        count(*) as n_cases
    from decided
    group by criterion
)

select criterion, round(of_all / (1 - of_all) * (1 - of_labelled) / of_labelled, 9) as pass_weight
from shares
where of_labelled > 0
    and of_all - of_labelled > 3 * sqrt(of_all * (1 - of_all) * greatest(1 / n_effective - 1 / n_cases, 1e-12))
