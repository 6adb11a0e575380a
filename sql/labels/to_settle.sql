-- Grain: one row per doubtful item and criterion, in a shuffled order. Those that are excluded come only if $excluded.
-- `seen_by` are those who answered or skipped it, and `gave_up` those who were asked to rule and could not tell.
-- A label is stored in the pair's own order, but a note speaks of the order that its writer saw.
with swapped_notes as (
    select distinct revision, criterion, annotator, notes, true as saw_swapped
    from annotations
    semi join (select * from assignments where order_shown = 'BA') using (packet, revision, criterion)
),

votes_cast as (
    select
        item, criterion,
        list({
            'claim': claim, 'who': annotator, 'label': label, 'reason': coalesce(notes, ''),
            'saw_swapped': coalesce(saw_swapped and not adjudicates, false)
        } order by annotator) as opinions,
        list(annotator) filter (adjudicates and label = 'abstain') as gave_up
    from counted_votes
    left join swapped_notes using (revision, criterion, annotator, notes)
    semi join doubtful using (item, criterion)
    group by item, criterion
),

seen as (
    select revision, criterion, list(distinct annotator) as seen_by
    from (
        select revision, criterion, annotator from annotations where purpose = 'label'
        union all
        select revision, criterion, annotator from skipped
    )
    semi join doubtful using (revision, criterion)
    group by revision, criterion
),

settled as (
    select item, criterion, list(claim) as settled_claims
    from labels
    semi join doubtful using (item, criterion)
    where claim is not null and label <> 'abstain'
    group by item, criterion
)

select
    item, revision, criterion,
    coalesce(opinions, []) as opinions,
    coalesce(seen_by, []) as seen_by,
    coalesce(gave_up, []) as gave_up,
    coalesce(settled_claims, []) as settled_claims
from doubtful
left join votes_cast using (item, criterion)
left join settled using (item, criterion)
left join seen using (revision, criterion)
where doubt <> 'excluded' or $excluded
order by uniform($seed, 'order', item), criterion
