-- Grain: one row per row of a source file, with the names of its item, revision and cluster.
-- A cell of references is a JSON list of texts, or is cut at $separator, or is one reference.
with shaped as (
    select
        $source as source,
        $file as file,
        __row__ as row,
        id, system, system_b, epoch, input, output, output_b, context, messages, claims,
        time::timestamp as time,
        case
            when starts_with(reference, '["') and json_valid(reference) then json_extract_string(reference, '$[*]')
            when $separator::varchar is not null and reference is not null then
                list_transform(string_split(reference, $separator::varchar), lambda part: trim(part))
            when reference is not null then [reference]
        end as reference_list,
        map($slice_names::varchar[], array_pop_back(list_value(*columns('^slice_')))) as slices,
        name_of([coalesce(cluster, input, id)]) as cluster_name,
        cluster as cluster_text,
        input is null and not $has_cluster as by_output,
        case when $has_outputs then '' end as blank_output,
        $has_cluster and cluster is null as no_cluster,
        $has_pairs and (output is null or output_b is null) as missing_side,
        $split::varchar as forced_split,
        name_of([$source, id, system, epoch]) as item
    from source_rows
)

select
    * exclude (reference_list, cluster_name),
    reference_list as reference,
    cluster_name as cluster,
    name_of([item, input, output, output_b, context, to_json(reference_list)::varchar, messages, claims]) as revision
from shaped
