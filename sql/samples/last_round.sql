select coalesce(max(round), 0) as round from samples
