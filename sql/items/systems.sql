-- Grain: one row per system under test.
select distinct system from population where system is not null order by system
