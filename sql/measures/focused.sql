-- Grain: one row per labelled case, for one judge and criterion: the join that most measures would repeat.
select
    case_id, cluster, segment, weight, length, label, label_passes, verdict, decided, verdict_passes, ungraded
from graded
where judge = $judge and criterion = $criterion
