-- Grain: one row per packet id in a file that is being imported.
create table wanted_tokens (
    token varchar
)
