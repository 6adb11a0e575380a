-- Grain: one row per entry that was answered or skipped on the server, and is not in assignments yet.
select distinct on (token)
    token, packet, purpose, annotator, item, revision, criterion, claim, criterion_version, rubric_version, order_shown,
    true as served
from journal
anti join assignments using (token)
order by token
