-- Grain: one row per judge and criterion whose instructions are new since some of its items were shown.
select distinct judge, criterion from shown_before
