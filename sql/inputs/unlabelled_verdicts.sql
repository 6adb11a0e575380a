-- Grain: one row per case in a random sample of the unlabelled ones, with one judge's verdict on one criterion.
-- `stands_for` is the number of unlabelled cases that each represents.
-- Filled from stored_unlabelled or table_unlabelled.
create table unlabelled_verdicts (
    case_id ubigint,
    verdict varchar,
    stands_for double
)
