-- Grain: one row per annotator of a label, with the file in which the name first came.
select annotator, arg_min(file, part) as file, arg_min(label_source is null, part) as imported
from annotations
where purpose <> 'exclusion'
group by annotator
order by min(part), annotator
