-- Grain: one row per development item on which any of the $judges gave a verdict. A blank or an error says nothing.
-- It is `suspect` if, on some criterion, a judge fails it, abstains or gives it a middling score, or two of them differ.
-- Only a recorded judge's repeats count: which items a called judge repeated may depend on which have labels.
with by_criterion as (
    select
        revision,
        bool_or(outcomes.passes is false or not outcomes.decided)
            or bool_or(outcomes.outcome = 'pass' and score < 0.75) is true
            or count(distinct verdict) filter (outcomes.passes is null) > 1 as suspect
    from current_judgments as said
    inner join outcomes on said.criterion = outcomes.criterion and said.verdict = outcomes.outcome
    semi join (select * from population where split = 'development') using (revision)
    where list_contains($judges::varchar[], judge) and claim is null and error is null and verdict <> 'error'
        and (trial = 0 or list_contains($recorded::varchar[], judge))
    group by revision, said.criterion
)

select revision, bool_or(suspect) as suspect from by_criterion group by revision
