-- Grain: one row per revision whose recorded verdict, in one column, the store does not hold yet.
-- An item that the judge was not asked about is an abstention, with a mark that keeps it out of the measures.
with read as (
    select
        revision,
        columns($verdict) as word,
        columns($score) as number,
        columns($rationale) as rationale,
        columns($order) as order_given,
        coalesce(population.high_risk, false) as high_risk
    from recorded
    left join population using (revision)
),

oriented as (
    select
        *,
        case when $design = 'pairwise' then
            case when (coalesce(order_given, 'AB') = 'AB') <> $swapped then 'AB' else 'BA' end
        end as order_shown,
        case when $design <> 'ordinal' then number end as probability,
        case when high_risk then $high_risk::double[] else $default::double[] end as thresholds
    from read
),

judged as (
    select
        revision,
        $criterion as criterion,
        $judge as judge,
        $version as judge_version,
        '' as variant,
        $trial as trial,
        recorded_verdict(
            case
                when word = 'not_asked' then 'abstain'
                when thresholds is null or word is null or word not in ('pass', 'fail') then word
                when number >= thresholds[2] then 'pass'
                when number < thresholds[1] then 'fail'
                else 'abstain'
            end,
            order_shown,
            probability
        ) as verdict,
        case when probability is null or probability between 0 and 1 then number end as score,
        rationale,
        order_shown,
        case
            when word = 'not_asked' and verdict = 'abstain' then 'not asked'
            when verdict <> 'error' then null
            when word is null then 'no verdict was recorded'
            when number is not null then 'the recorded value is off the scale'
            else 'an error was recorded'
        end as error,
        case when verdict = 'error' then 'judge' end as error_cause,
        1 as calls
    from oriented
)

select * from judged
where not exists (
    select 1 from current_judgments as held
    where held.judge = $judge and held.criterion = $criterion and held.trial = $trial
        and held.revision = judged.revision
        and (held.verdict, held.score, held.rationale, held.order_shown, held.error)
            is not distinct from (judged.verdict, judged.score, judged.rationale, judged.order_shown, judged.error)
)
