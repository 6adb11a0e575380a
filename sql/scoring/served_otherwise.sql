-- Grain: one row per item to score whose verdict came from a model that is not among the $measured.
select revision, high_risk, [criterion] as criteria, served_model
from current_judgments
inner join population using (revision)
where judge = $judge and criterion = $criterion and trial = 0 and claim is null and split = 'acceptance'
    and not list_has_all($measured::varchar[], string_split(served_model, ', '))
order by revision
