-- Grain: one row per revision in `wanted_revisions` whose item is sealed.
select revision from items semi join wanted_revisions using (revision) semi join sealed using (item)
