-- A row if $message holds the start of a sealed item's text, or if such a text holds one of the message's $pieces.
with texts as (
    select unnest([input, output, output_b, context]) as text from items semi join sealed using (item)
),

pieces as (select unnest($pieces::varchar[]) as piece)

select true as is_quoted
from texts
cross join pieces
where contains(text, piece) or (length(text) >= $shortest and contains($message::varchar, left(text, length(piece))))
limit 1
