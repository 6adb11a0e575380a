-- Grain: one row per criterion of one judge: what its past adds to the cases that stand.
select
    criterion,
    (select count(*) from worst_verdicts as worst where worst.criterion = versions.criterion and changed and not is_former)
        as changed_verdicts,
    criterion in (select criterion from former_verdicts) as has_former
from versions
where judge = $judge
