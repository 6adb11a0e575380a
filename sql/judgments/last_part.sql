-- The last write that can have changed a measure.
select max(part) as part from judgments where variant = ''
