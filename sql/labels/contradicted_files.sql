-- Grain: one row per earlier import whose standing answers the file that is being imported would change.
select held_file as file, any_value(annotator) as annotator, bool_or(label <> held_label) as relabelled
from compared_answers
where held_file is not null and held_digest <> file_digest and label is distinct from held_label
group by held_file
order by held_file
