"""A project written by the first format version opens whole, and goes on from where it was."""

import json
import zipfile
from pathlib import Path

import requal
from requal.store.history import last_audit
from requal.store.workspace import Workspace
from support.monitoring import day, state
from support.projects import stored

FIXTURE = Path(__file__).parents[1] / "fixtures" / "first_format"


def test_a_store_of_the_first_format_opens_whole(tmp_path, flows):
    with zipfile.ZipFile(FIXTURE / "project.zip") as archive:
        archive.extractall(tmp_path)
    with Workspace(tmp_path) as space:
        before = last_audit(space.store)
        for table, count in json.loads((FIXTURE / "rows.json").read_text()).items():
            written = stored(tmp_path, table)
            read = space.db.connection.table(table).to_arrow_table().select(list(written[0])).to_pylist()
            assert len(written) == count and sorted(read, key=str) == sorted(written, key=str)
    assert [state(tmp_path, judge=judge, now=day(2)) for judge in ("adder", "logged")] == ["live", "revoked"]

    audit = flows.nightly(tmp_path, day(2))
    assert audit.calls.made == sum(row["split"] != "acceptance" for row in stored(tmp_path, "items"))  # the sentinel
    assert [result.confusion for result in audit.results] == [result.confusion for result in before.results]
    assert [len(trend.points) for trend in audit.trends] == [3, 3]
    assert [(row.role, row.expires) for row in requal.status(tmp_path, now=day(2)).authority] == [
        ("monitoring", day(32)),
        ("diagnostic", day(32)),
    ]
