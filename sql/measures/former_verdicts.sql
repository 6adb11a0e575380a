-- Grain: one row per former item and criterion that counts for one judge's version, with its worst verdict.
-- A doubtful item that left before any judge had graded it counts as passed, except for a version that came after
-- another had been measured without it: that is a fresh start.
with unseen as (
    select former_labels.revision, former_labels.criterion, latest_listings.written_at as left_at
    from former_labels
    anti join judgments using (revision, criterion)
    inner join latest_listings using (item)
    where former_labels.label is null
),

first_graded as (
    select criterion, judge_version, min(written_at) as since
    from judgments
    semi join unseen using (criterion)
    group by criterion, judge_version
),

best as (
    select criterion, arg_max(outcome, position) as verdict from outcomes where decided group by criterion
)

select revision, criterion, verdict from worst_verdicts where is_former
union all
select revision, criterion, best.verdict
from unseen
inner join versions using (criterion)
inner join first_graded as own using (criterion, judge_version)
inner join best using (criterion)
where versions.judge = $judge and not exists (
    from first_graded as other
    where other.criterion = unseen.criterion and other.since >= left_at and other.since < own.since
)
