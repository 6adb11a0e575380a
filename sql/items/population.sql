-- Grain: one row per item of the configured sources, at its present revision.
select
    item,
    revision,
    source,
    id,
    system,
    system_b,
    epoch,
    cluster_name as cluster,
    split,
    cluster_name in (select cluster from development_clusters) as touches_development,
    list_transform($slice_columns::varchar[], lambda name: slices[name]) as slice_values,
    coalesce(list_bool_and(list_transform(
        $high_risk::struct(name varchar, accepted varchar[])[],
        lambda rule: coalesce(
            list_contains(rule.accepted, lower(case when rule.name = 'system' then system else slices[rule.name] end)),
            false
        )
    )), false) as high_risk,
    time,
    length,
    written_at as listed_at
from clusters
