-- Grain: one row per criterion of the project's rubrics. `version` is a hash of its codebook. Pairs have no `failing`.
create table criteria (
    id varchar,
    version varchar,
    labels_from bigint,
    failing varchar[]
)
