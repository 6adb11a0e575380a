-- Grain: one row per labelled case of `focused`, in the shape of `tallied`.
select cluster, segment, weight, label, verdict from focused
