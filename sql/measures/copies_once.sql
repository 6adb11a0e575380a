-- Grain: one row per labelled text, for one judge and criterion. Of several copies, the one that it did worst on stays.
select cluster, segment, weight, label, verdict from focused anti join copied_cases using (case_id)
union all
select cluster, segment, weight, label, verdict
from focused
inner join copied_cases using (case_id)
qualify row_number() over (
    partition by original
    order by decided desc, (verdict_passes and not label_passes) desc nulls last, label <> verdict desc, label, case_id
) = 1
