"""Nights on an injected clock, with a judge on loopback."""

import os
import shutil

import pytest

import requal
from requal.store.store import Store
from requal.store.tables import LEDGER
from support.monitoring import NO_PROBES, START, Flows, Model, day, edit, events, model_project, state
from support.projects import JUDGES, command_json, make_project, read_csv, stored, sums, write_csv
from support.provider import Provider

GROWING = {"sources": [{"path": "items*.csv", "name": "traffic", "slices": ["language"]}]}
NIGHTS = int(os.environ.get("NIGHTS", 4))
"""`make grant-simulation` runs the 30 that docs/simulations.md reports."""


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    with Provider(Model()) as provider:
        project = model_project(tmp_path_factory.mktemp("granted"), provider, **GROWING)
        with pytest.MonkeyPatch.context() as patch:
            Flows(patch).run(project, START)
        yield project, provider


@pytest.fixture
def project(first_run, model, tmp_path):
    """Its judge won its grants at START, and is now answered by `model`."""
    granted, provider = first_run
    provider.script = model
    return shutil.copytree(granted, tmp_path / "granted")


def outcome(audit, name):
    return next(check.outcome for check in audit.checks if check.check == name)


def arrive(project, rows):
    write_csv(project / f"items-{rows[0]['id']}.csv", rows)


def test_a_noisy_judge_is_renewed_every_night_until_its_model_is_swapped(tmp_path, flows, provider, model):
    model.noise = 0.02
    project = model_project(tmp_path, provider, traffic_sample=40, **GROWING)
    flows.run(project, START)
    arrival, last = max(2, NIGHTS * 2 // 5), NIGHTS + 1
    for night in range(1, last):
        if night == arrival:
            arrive(project, sums(90, start=1200))
        before = provider.count
        audit = flows.nightly(project, day(night))
        assert provider.count - before == audit.calls.made == 150 + 40 * (night == arrival)
        assert state(project, now=day(night + 29)) == "live"
    assert events(project) == ["grant", *["renewal"] * NIGHTS] and flows.emitted == []
    points = audit.trends[0].points
    assert [point.traffic_items for point in points] == [0] * arrival + [40] + [0] * (NIGHTS - arrival)
    assert points[arrival].traffic_pass_rate == pytest.approx(2 / 3, abs=0.2)

    # As many fails turn to passes as passes to fails: a fifth of the verdicts, and the pass rate stays.
    model.wrong = lambda n: n % 30 in (0, 3, 6, 1, 4, 7)
    audit = flows.nightly(project, day(last))
    assert (outcome(audit, "sentinel"), outcome(audit, "served_model")) == ("failed", "passed")
    assert state(project, "diagnostic", now=day(last)) == "suspended" and flows.emitted == ["requal.role.lost"]
    assert flows.run(project, day(last)).calls.made == 0 and state(project, now=day(last)) == "suspended"

    model.wrong = lambda n: False
    flows.nightly(project, day(last))
    assert state(project, now=day(last)) == "live"


def test_a_new_served_name_suspends_and_the_sentinel_is_never_acceptance(tmp_path, flows, provider, model):
    project = model_project(tmp_path, provider, splits={"qualification": 0.7, "acceptance": 0.3})
    flows.run(project, START)
    sealed = {row["revision"] for row in stored(project, "items") if row["split"] == "acceptance"}
    assert sealed and not sealed & {row["revision"] for row in stored(project, "judgments")}
    model.name = "adder-2"
    flows.nightly(project, day(1))
    found = requal.gate(project, judge="mini", role="diagnostic", now=day(1))
    assert found.exit_code == 1 and 'now serves "adder-2"' in found.reason


def test_a_swap_between_measuring_and_granting_earns_nothing(tmp_path, flows, provider, model):
    project = model_project(tmp_path, provider, budget={"calls": 180})
    assert flows.run(project, START).status == "incomplete"
    assert state(project) == "inconclusive"
    model.wrong = lambda n: n % 3 == 0
    edit(project / "requal.yaml", lambda config: config.pop("budget"))
    for night in (1, 2):
        assert flows.nightly(project, day(night)).result("mini").supports["monitoring"] == "qualified"
        assert state(project, now=day(night)) == "not_qualified"


def test_an_outage_neither_renews_nor_takes_away(project, first_run, flows, model):
    model.down = True
    model_project(project, first_run[1], sums(240, start=1000), **GROWING)
    assert flows.nightly(project, day(25)).status == "incomplete"
    assert flows.emitted == ["requal.grant.expiring", "requal.run.failed"]
    assert (state(project, now=day(29)), state(project, now=day(30)), events(project)) == ("live", "expired", ["grant"])
    model.down = False
    assert flows.nightly(project, day(26)).status == "complete"
    assert events(project) == ["grant", "renewal"]


def test_a_function_whose_provider_is_down_has_not_drifted(tmp_path, flows, monkeypatch):
    code = JUDGES.replace("    a, b =", "    assert not __import__('os').environ.get('ADDER_DOWN')\n    a, b =")
    project = make_project(tmp_path, code=code, **NO_PROBES)
    flows.run(project, START)
    monkeypatch.setenv("ADDER_DOWN", "1")
    make_project(project, sums(150), code=code, **NO_PROBES)
    assert flows.nightly(project, day(1)).status == "incomplete"
    assert (state(project, judge="adder"), events(project)) == ("live", ["grant"])


def test_a_short_budget_goes_to_the_sentinel_first(project, flows):
    arrive(project, sums(60, start=1200))
    edit(project / "requal.yaml", lambda config: config.update(budget={"calls": 190}))
    audit = flows.nightly(project, day(1))
    assert (audit.status, audit.calls.made, events(project)) == ("incomplete", 190, ["grant", "renewal"])
    audit = flows.nightly(project, day(2))
    assert (audit.status, audit.calls.made) == ("complete", 170)


def test_a_kill_before_the_ledger_is_written_grants_nothing(tmp_path, flows, provider, monkeypatch):
    project, append = model_project(tmp_path, provider), Store.append

    def killed(store, db, table, rows, now):
        if table is LEDGER and rows and rows[0]["event"] == "grant":
            raise KeyboardInterrupt
        return append(store, db, table, rows, now)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "append", killed)
        flows.run(project, START)
    assert state(project) == "no_grant"
    flows.run(project, START)
    assert (state(project), events(project)) == ("live", ["grant"])
    assert {row["look"] for row in stored(project, "ledger") if row["event"] == "look"} == {1}


def test_a_shift_of_slices_suspends_until_the_new_traffic_is_labelled(project, flows):
    edit(project / "requal.yaml", lambda config: config.update(traffic_sample=0))
    arrive(project, sums(500, start=1200))
    assert outcome(flows.nightly(project, day(1)), "traffic_shift") == "passed"
    shifted = [row | {"language": "tr"} for row in sums(520, start=1700)]
    arrive(project, shifted)
    audit = flows.nightly(project, day(2))
    assert 'language="tr" went from 50% to 100%' in audit.alerts[0].text
    assert (state(project), state(project, slice={"language": "tr"})) == ("suspended", "live")
    assert any("label" in step and "packets" in step for step in audit.next_steps)

    known = [*read_csv(project / "labels.csv"), *({"id": row["id"], "label": row["label"]} for row in shifted)]
    write_csv(project / "labels.csv", known + [{"id": row["id"], "label": row["label"]} for row in sums(500, 1200)])
    flows.nightly(project, day(3))
    assert state(project) == "live"


def test_longer_outputs_are_a_shift_once_there_are_enough_to_tell(project, flows):
    edit(project / "requal.yaml", lambda config: config.update(traffic_sample=0))
    wordy = [row | {"output": row["output"] + " I hope that helps."} for row in sums(500, start=1200)]
    arrive(project, wordy[:499])
    assert outcome(flows.run(project, day(1)), "traffic_shift") == "untold" and state(project) == "live"
    arrive(project, wordy[499:])
    assert "outputs of over 11 characters went from 0% to 100%" in flows.run(project, day(2)).alerts[0].text


@pytest.mark.parametrize(("blind_spot", "expected"), [(False, "live"), (True, "suspended")])
def test_reviews_of_live_traffic_are_set_against_the_offline_figures(project, flows, model, blind_spot, expected):
    model.wrong = lambda n: blind_spot and n >= 1200 and n % 3 == 0
    arrive(project, rows := sums(90, start=1200))
    assert outcome(flows.nightly(project, day(1)), "offline_to_live") == "untold"

    words = ["labels", "review", "--project", project, "--judge", "mini", "--recent", 60, "--format", "csv"]
    form = project / command_json(*words)["packets"][0]["files"][0]
    truth = {row["input"]: row["label"] for row in rows}
    write_csv(form, [entry | {"label": truth[entry["input"]]} for entry in read_csv(form)])
    requal.import_labels(form, kind="program", project=project)
    audit = flows.nightly(project, day(2))
    assert (outcome(audit, "offline_to_live"), state(project)) == ("failed" if blind_spot else "passed", expected)
    assert audit.result("mini").support.labelled == 180
