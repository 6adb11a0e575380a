-- Grain: one row. Without a review, or an item that came after write $after, live_errors.sql has nothing to join.
select exists (from annotations where purpose = 'review') or exists (from items where part > $after) as has_any
