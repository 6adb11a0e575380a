"""Which items a judge may have been mended on."""

import json

import pytest

import requal
from requal.grading.seal import note_instructions
from requal.labels.resolution import resolve_labels
from requal.store.workspace import Workspace
from support.projects import JUDGES, make_project, sums, write_csv

PUSHOVER = {"name": "pushover", "type": "python", "function": "judges:pushover"}
NO_PROBES = {"probes": {"automatic": False}}


def shown_before(project):
    """The ids that each judge may have been mended on, and the ids of the sealed half."""
    with Workspace(project) as space, space.locked():
        resolve_labels(space)
        note_instructions(space)
        ids = dict(space.db.connection.sql("select item, id from population").fetchall())
        by_judge = {name: set() for name in space.project.judges}
        for row in space.db.rows("seal/shown_before"):
            by_judge[row["judge"]].add(ids[row["item"]])
        return by_judge, {ids[row["item"]] for row in space.db.rows("seal/sealed_half")}


def configure(project, **settings):
    path = project / "requal.yaml"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


@pytest.fixture
def project(tmp_path):
    requal.run(make_project(tmp_path, judges=[PUSHOVER], **NO_PROBES))
    return tmp_path


def test_an_edit_is_set_against_the_whole_open_half_and_no_later_label(project):
    before, sealed = shown_before(project)
    assert before == {"pushover": set()} and 45 < len(sealed) < 75
    (project / "judges.py").write_text(JUDGES + "# mended\n")
    write_csv(project / "items.csv", sums(160))
    for _ in range(2):
        requal.run(project)
        assert shown_before(project)[0] == {"pushover": {row["id"] for row in sums(120)} - sealed}


def test_a_new_name_makes_no_judge_new_and_none_old(project):
    configure(project, judges=[PUSHOVER | {"name": "renamed"}, PUSHOVER | {"version": "2"}])
    before, sealed = shown_before(project)
    assert before["renamed"] == set() and len(before["pushover"]) == 120 - len(sealed)
