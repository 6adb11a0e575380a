-- Grain: one row per item that an earlier version of one judge graded and the present one has not, newest first.
-- With $most, only so many of the newest count, whether or not they are done.
with graded as (
    select revision, criterion, bool_or(judgments.judge_version = versions.judge_version) as done,
        bool_or(judgments.judge_version <> versions.judge_version) as graded_before
    from judgments
    inner join versions using (judge, criterion)
    where judge = $judge and variant = '' and trial = 0 and claim is null and error_cause is distinct from 'transport'
    group by revision, criterion
),

history as (
    select revision, high_risk, arrived_at, list(criterion) filter (not done) as criteria
    from graded
    inner join arrivals using (revision)
    where graded_before
        and arrived_at::date between coalesce($since::date, '-infinity') and coalesce($until::date, 'infinity')
    group by revision, high_risk, arrived_at
    order by arrived_at desc, revision
    limit $most
)

select revision, high_risk, criteria from history where criteria is not null order by arrived_at desc, revision
