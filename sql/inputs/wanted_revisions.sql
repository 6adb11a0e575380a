-- Grain: one row per revision whose content is asked for.
create table wanted_revisions (
    revision varchar
)
