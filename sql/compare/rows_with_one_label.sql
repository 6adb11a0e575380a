-- Grain: that of `item_rows`. With one column of labels there is nothing to resolve.
select *, label_0::varchar as label, case when label_0 is not null then 'unanimous' end as resolution from item_rows
