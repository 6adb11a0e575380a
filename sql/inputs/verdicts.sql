-- Grain: one row per labelled case, judge and trial. Trial 0 is the one that is measured.
-- Filled from stored_verdicts or table_verdicts.
create table verdicts (
    case_id ubigint,
    judge varchar,
    trial integer,
    verdict varchar,
    score double,
    confidence double,
    order_shown varchar,
    rationale varchar,
    ungraded boolean
)
