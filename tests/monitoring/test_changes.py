"""A change of ladder, and a backfill after a rubric bump."""

from collections import Counter
from datetime import date

import pytest

import requal
from requal.config.project import Project
from requal.monitoring.changes import changes, systems_in_files
from requal.pipeline.run import open_run
from support.monitoring import NO_PROBES, START, day, edit, events, model_project, state
from support.projects import RUBRIC, files_in, make_project, stored, sums, write_csv

TWO_CRITERIA = RUBRIC | {"criteria": [*RUBRIC["criteria"], {"id": "exact", "question": "Is it the exact sum?"}]}


def test_a_changed_model_is_qualified_afresh_beside_its_old_version(tmp_path, flows, provider, model):
    project = model_project(tmp_path, provider)
    edit(project / "requal.yaml", lambda c: c["judges"].append(c["judges"][0] | {"name": "other", "model": "abacus"}))
    flows.run(project, START)
    write_csv(project / "items.csv", sums(210, start=1000))
    flows.nightly(project, day(1))
    assert flows.ladder_change(project, day(1)) is None

    edit(project / "requal.yaml", lambda config: config["judges"][0].update(model="cheaper"))
    model.wrong, seen = (lambda n: n % 6 == 0), len(provider.requests)
    assert list(changes(Project(project)).judges) == ["mini"]
    audit = flows.ladder_change(project, day(2))
    assert {asked.body["model"] for asked in provider.requests[seen:]} == {"cheaper"}
    (bridge,) = audit.bridges
    assert (bridge.items, bridge.changed, bridge.labelled, bridge.fixed, bridge.broken) == (210, 35, 180, 0, 30)
    assert bridge.table == {"fail": {"fail": 35, "pass": 35}, "pass": {"pass": 140}}
    assert (state(project), state(project, judge="other")) == ("not_qualified", "live")
    assert "mini has lost" in audit.alerts[0].text
    assert [point.judge_version for point in audit.trends[0].points] == [*[bridge.old_version] * 2, bridge.new_version]

    before = files_in(project / "store" / "ledger") | files_in(project / "store" / "runs")
    assert flows.ladder_change(project, day(1)) is None
    assert files_in(project / "store" / "ledger") | files_in(project / "store" / "runs") == before


def test_a_new_system_gets_a_packet_and_no_grant(tmp_path, flows, provider):
    rows = [row | {"model": "old"} for row in sums(180, start=1000)]
    project = model_project(tmp_path, provider, rows, source={"columns": {"system": "model"}})
    flows.run(project, START)
    write_csv(project / "items.csv", [*rows, *(row | {"model": "new"} for row in sums(150, start=1200))])
    assert changes(Project(project), systems_in_files(Project(project))).systems == ["new"]
    assert flows.ladder_change(project, day(1)).calls.made == 0
    systems = {row["item"]: row["system"] for row in stored(project, "items")}
    assert Counter(systems[row["item"]] for row in stored(project, "assignments")) == {"new": 100}
    assert [state(project, slice={"system": name}) for name in ("old", "new")] == ["live", "out_of_scope"]
    assert flows.ladder_change(project, day(1)) is None


def test_a_run_with_an_older_config_does_not_undo_a_newer_one(tmp_path, flows):
    project = make_project(tmp_path, **NO_PROBES)
    flows.run(project, START)
    with open_run(project, day(31)):
        flows.run(project)
        edit(project / "requal.yaml", lambda config: config["judges"][0].update(version="2"))
        before = events(project)
        audit = flows.run(project)
    assert "config changed" in " ".join(audit.next_steps) and events(project) == before


def test_a_backfill_regrades_a_range_within_a_budget_and_resumes(tmp_path, flows, provider):
    rows = [row | {"at": f"2029-0{1 + i // 40}-15T12:00:00"} for i, row in enumerate(sums(120, start=1000))]
    labels = [{"path": "labels.csv", "kind": "program", "criterion": "correct"}]
    labels += [{"path": "items.csv", "kind": "program", "criterion": "exact"}]
    settings = {"source": {"columns": {"time": "at"}}, "rubric": TWO_CRITERIA, "labels": labels}
    project = model_project(tmp_path, provider, rows, **settings)
    flows.run(project)
    assert flows.backfill(project).regraded == []
    old = files_in(project / "store" / "judgments")

    edit(project / "rubric.yaml", lambda rubric: rubric["criteria"][1].update(rules=["No rounding."]))
    with pytest.raises(requal.InputError, match="version: 2"):
        flows.backfill(project)
    assert flows.emitted == ["requal.run.failed"]
    edit(project / "rubric.yaml", lambda rubric: rubric.update(version=2))
    assert changes(Project(project)).rubrics == {"sums": 2}

    february = {"since": date(2029, 2, 1), "until": date(2029, 2, 15)}
    steps = [flows.backfill(project, **february, max_calls=25), flows.backfill(project, **february)]
    steps += [flows.backfill(project), flows.backfill(project)]
    assert [(done.status, done.calls.made, done.bridges[0].items) for done in steps] == [
        ("incomplete", 25, 25),
        ("complete", 15, 40),
        ("complete", 80, 120),
        ("complete", 0, 120),
    ]
    assert [bridge.criterion for bridge in steps[-1].bridges] == ["exact"] and steps[-1].stale_labels == 120
    assert old.items() < files_in(project / "store" / "judgments").items()

    flows.run(project)
    assert [state(project, criterion=name, now=None) for name in ("correct", "exact")] == ["live", "inconclusive"]
    edit(project / "rubric.yaml", lambda rubric: rubric.update(labels_from=1))
    flows.run(project)
    assert state(project, criterion="exact", now=None) == "live"
