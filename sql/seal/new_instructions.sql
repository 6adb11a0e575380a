-- Grain: one row per present instructions that are not on record, and per judge version from before the seal.
-- The latter are older than anything shown. $upgrading says that the ledger holds no others, so that what was
-- graded before its last event is one of them too.
with earlier as (
    select judge_version from earlier_versions
    union
    select judge_version from ledger where $upgrading::boolean and judge_version is not null
    union
    select judge_version from judgments
    where $upgrading::boolean and parsing_version is null
        and written_at <= (select max(written_at) from ledger where run is not null)
)

select distinct
    instructions,
    judge_version,
    case when judge_version in (select judge_version from earlier) then 0 else after_showing end as after_showing
from first_seen
where not on_record
union all
select null, judge_version, 0 from earlier
