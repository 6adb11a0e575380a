select distinct revision from counted_votes where claim is not null
