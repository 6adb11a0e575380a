-- Grain: one row per system of each file to score.
select distinct source = 'baseline' as in_baseline, system from population where split = 'acceptance' order by all
