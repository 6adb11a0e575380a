"""A store keeps the answers of its slow queries, and none of them outlives a change."""

import uuid
from datetime import timedelta
from unittest.mock import patch

import requal
from support.labelling import START, sampled_project, send_back
from support.projects import as_if_large, stored, sums, write_csv


def history(folder):
    """What each run tells, and what is on record as shown, as labels come, change and are unsealed."""
    judges = [{"name": "pushover", "type": "python", "function": "judges:pushover"}]
    project, rows = sampled_project(folder, size=24, judges=judges)
    changes = (
        lambda: None,
        lambda: send_back(project, rows[:10], "first.csv"),
        lambda: send_back(project, [row | {"label": "cannot tell"} for row in rows[10:16]] + rows[16:], "rest.csv"),
        lambda: requal.unseal(project, by="ada", reason="to read them"),
        lambda: write_csv(project / "items.csv", sums(18)),
    )
    for day, change in enumerate(changes):
        change()
        audit = requal.run(project, now=START + timedelta(days=day))
        shown = sorted((row["item"], row["occasion"]) for row in stored(project, "showings"))
        yield audit.status, audit.sealed, audit.doubtful, audit.notes, audit.background, audit.next_steps, shown


def test_saved_answers_tell_what_fresh_ones_do_after_each_change(tmp_path):
    with as_if_large():
        saved = list(history(tmp_path / "saved"))
    with patch("requal.labels.saved_rows.state_read_by", lambda *_: uuid.uuid4().hex):
        fresh = list(history(tmp_path / "fresh"))
    assert saved == fresh and len({repr(step) for step in fresh}) == 5
