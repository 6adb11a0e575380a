-- Grain: one row per subject of `votes`. The label is null while the subject is unresolved.
-- "Cannot tell" is a vote like any other, so one pass against one "cannot tell" goes to adjudication.
with by_label as (
    select
        subject,
        label,
        count(*) filter (not adjudicates) as n_votes,
        max(annotator) filter (adjudicates) as adjudicator
    from votes
    group by subject, label
),

counted as (
    select
        subject,
        max(label) filter (adjudicator is not null) as ruling,
        max(adjudicator) as adjudicator,
        arg_max(label, n_votes) as leading_label,
        max(n_votes) as n_leading,
        sum(n_votes) as n_cast,
        weighted_avg(try_cast(label as integer), n_votes) as mean_level
    from by_label
    group by subject
)

select
    subject,
    coalesce(ruling, case when 2 * n_leading > n_cast then leading_label end) as label,
    case
        when ruling is not null then 'adjudicated'
        when n_leading = n_cast then 'unanimous'
        when 2 * n_leading > n_cast then 'majority'
        else 'unresolved'
    end as resolution,
    adjudicator,
    mean_level
from counted
