-- Grain: one row per path under which the very file that is being imported has been imported before.
select distinct file from annotations semi join matched using (file_digest) where label_source is null
