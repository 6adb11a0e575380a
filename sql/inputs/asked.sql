-- Grain: one row per question that a judge answered on a labelled case: the item, or each of its claims.
-- A panel's or a cascade's cost is added afterwards, from its members' rows.
-- Filled from asked_alone or asked_with_members.
create table asked (
    judge varchar,
    criterion varchar,
    case_id ubigint,
    claim varchar,
    cluster ubigint,
    weight double,
    high_risk boolean,
    stopped_at varchar,
    stop_reason varchar,
    calls integer,
    citations integer,
    invented_citations integer,
    cost double
)
