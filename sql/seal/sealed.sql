-- Grain: one row per item that is counted but never shown.
select item from sealed_half where item not in (select item from showings where occasion = 'unsealing')
