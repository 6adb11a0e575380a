-- Grain: one row per claim that can fail its item, for the items that are labelled by claim.
create table material_claims (
    revision varchar,
    claim varchar,
    n_material bigint
)
