-- Grain: one row per labelled case of one criterion, in a seeded order. `case_rows` must hold the development split.
-- A hash of the cluster holds half of them out, so a label that arrives later moves no other between the halves.
-- But none is held out that gave a judge an example, as the other items of that cluster would flatter the judge.
select
    case_rows.case_id,
    case_rows.revision,
    case_rows.id,
    case_rows.id || coalesce('/' || case_rows.system, '') as name,
    (cases.cluster >> 1)::bigint as cluster,
    case_rows.weight,
    case_rows.high_risk,
    cases.label::bigint as label,
    coalesce(case_rows.notes, '') as notes,
    case_rows.length,
    uniform($seed, 'tune', case_rows.cluster) < 0.5
        and case_rows.cluster not in (select cluster from population semi join left_out using (revision)) as held_out,
    row_number() over (order by uniform($seed, 'tune order', case_rows.item), case_id) as place
from case_rows
inner join cases using (case_id)
where cases.criterion = $criterion and cases.label is not null
order by place
