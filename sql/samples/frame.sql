-- Grain: one row per item of one split that a label could be asked for. A model's label does not stand in for one.
-- Its stratum is fixed when it first enters the frame: slices, system, and the band of one judge's verdict or score.
with labelled_elsewhere as (
    select item from labels
    where claim is null and not sampled and kind <> 'model'
    group by item
    having count(*) = (select count(*) from criteria)
),

design as (
    select item, arg_min(stratum, part) as stratum, max(rate) as rate from samples group by item
),

bands as (
    select
        revision,
        arg_max(verdict, part) as verdict,
        case when $scored then least(floor(arg_max_null(score, part) * 4), 3) end as quarter
    from judgments
    where judge_version = $version and judge = $judge and criterion = $criterion
        and variant = '' and trial = 0 and claim is null
    group by revision
)

select
    population.item,
    population.revision,
    uniform($seed, 'sample', population.item) as draw,
    coalesce(design.rate, 0) as rate,
    coalesce(design.stratum, concat_ws(
        ' / ', split, array_to_string(slice_values, ' / '), system, bands.verdict, bands.quarter::int
    )) as stratum,
    high_risk,
    bands.verdict,
    slice_values,
    system
from population
anti join labelled_elsewhere using (item)
left join design using (item)
left join bands using (revision)
where split = $split
order by population.item
