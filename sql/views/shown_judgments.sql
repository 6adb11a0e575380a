-- Grain: one row per item, criterion and judge: the verdict of the last run's version on the item as it now stands.
select
    shown.item, shown.id, shown.system, shown.split, shown.sealed,
    judged.* exclude (variant, trial, claim, part)
from current_judgments as judged
inner join shown_population as shown using (revision)
where judged.trial = 0 and judged.claim is null
