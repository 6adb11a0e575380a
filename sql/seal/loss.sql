-- Grain: one row: the size of `showings`, and the part at which it took over from a lost store, if it has.
select count(*) as n_shown, min(part) filter (occasion = 'lost') as part from showings
