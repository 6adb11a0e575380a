"""Grants, the gate, approval and revocation."""

import shutil
import subprocess
import sys

import pytest

import requal
from requal.authority.requirements import RULES
from support.monitoring import START, Flows, day, edit, events, model_project, recorded_project, state
from support.projects import command, command_json, files_in, stored, sums, write_csv

SIGNED = {"by": "ada", "reason": "read the disagreements"}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    project = recorded_project(tmp_path_factory.mktemp("granted"), source={"slices": ["language"]})
    with pytest.MonkeyPatch.context() as patch:
        Flows(patch).run(project, START)
    return project


@pytest.fixture
def project(first_run, tmp_path):
    """Its recorded judge won its grants at START."""
    return shutil.copytree(first_run, tmp_path / "granted")


def checkout(project, folder):
    shutil.copytree(project, folder, ignore=shutil.ignore_patterns("store", "reports", "*.csv"))
    return folder


def test_the_gate_needs_only_the_config_and_the_lock(tmp_path, flows):
    project = recorded_project(tmp_path / "p")
    assert state(project) == "no_grant"
    flows.run(project)
    ci = checkout(project, tmp_path / "ci")
    before = files_in(ci)
    script = (
        "import sys\nfrom requal.cli.main import main\ntry: main()\nfinally:\n"
        "  print([m for m in ('prefect', 'duckdb', 'pyarrow', 'scipy', 'numpy', 'aiohttp') if m in sys.modules])"
    )
    words = ["gate", "--judge", "mini", "--role", "monitoring"]
    done = subprocess.run([sys.executable, "-c", script, *words], cwd=ci, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Granted: mini for monitoring on correct") and done.stdout.endswith("[]\n")
    beside_store = subprocess.run([sys.executable, "-c", script, *words], cwd=project, capture_output=True, text=True)
    assert beside_store.stdout.startswith("Granted") and beside_store.stdout.endswith("['duckdb']\n")

    grant = command_json(*words, "--project", ci)["grant"]
    assert (grant["false_pass"]["numerator"], grant["false_pass"]["denominator"]) == (0, 60)
    assert grant["false_pass"]["upper"] == pytest.approx(1 - 0.025 ** (1 / 60))
    assert command_json("status", "--project", ci)["authority"][0]["role"] == "monitoring"
    refused = command_json("gate", "--project", ci, "--judge", "mini", "--role", "optimization", exit_code=1)
    assert "cannot be probed" in refused["reason"]
    assert command("gate", "--project", ci, "--judge", "mimi", "--role", "monitoring").exit_code == 2
    assert command(*words, "--project", ci, "--slice", "tongue=tr").exit_code == 2
    assert files_in(ci) == before


def test_each_reason_to_refuse(tmp_path, flows):
    rows = sums(180)
    for row in rows[:12]:
        row["language"] = "eu"
    project = recorded_project(tmp_path, rows, source={"slices": ["language"], "synthetic": True})
    flows.run(project, START)
    allowed = {"allow_synthetic": True}
    assert state(project) == "synthetic"
    assert state(project, **allowed) == state(project, "diagnostic", **allowed) == "live"
    assert state(project, slice={"language": "TR"}, **allowed) == "live"
    assert state(project, slice={"language": "eu"}, **allowed) == "out_of_scope"
    assert [state(project, now=day(n), **allowed) for n in (29.9, 30)] == ["live", "expired"]
    unproven = next(row for row in requal.status(project, now=START).authority if row.slice == {"language": "eu"})
    assert unproven.role == "exploration" and "30 are needed" in unproven.holds_back

    edit(project / "requal.yaml", lambda config: config.update(policy={"monitoring": {"false_pass": 0.03}}))
    assert state(project, **allowed) == "policy_changed"
    flows.run(project, START)
    assert (state(project, **allowed), state(project, "diagnostic", **allowed)) == ("suspended", "live")

    edit(project / "requal.yaml", lambda config: config["judges"][0].update(version="2"))
    assert state(project, "diagnostic", **allowed) == "version_changed"
    assert state(project, "exploration") == "live"


def test_thin_evidence_is_inconclusive_and_a_failed_requirement_suspends(tmp_path, flows):
    project = recorded_project(tmp_path, sums(36))
    flows.run(project, START)
    assert requal.gate(project, judge="mini", role="monitoring", now=START).exit_code == 3
    recorded_project(project, sums(180))
    flows.run(project, day(1))
    assert state(project, now=day(1)) == "live"

    ledger = files_in(project / "store" / "ledger")
    recorded_project(project, [*sums(180), *(row | {"verdict": "pass"} for row in sums(240, start=180))])
    audit = flows.run(project, day(2))
    assert state(project, now=day(2)) == "suspended"
    assert events(project) == ["grant", "suspension"]
    assert flows.emitted == ["requal.role.lost"] and "passes 80 of 140" in audit.alerts[0].text
    assert ledger.items() < files_in(project / "store" / "ledger").items()


def test_a_grant_takes_the_sentinel_once_and_a_rerun_is_free(tmp_path, flows, provider):
    project = model_project(tmp_path, provider)
    planned = {line.step: line.calls for line in requal.estimate(project).estimates}
    assert (planned["grade"], planned["sentinel"]) == (180, 750)
    flows.run(project, START)
    assert sum(row["variant"] == "sentinel" for row in stored(project, "judgments")) == 750
    lock = (project / "requal.lock").read_bytes()
    assert flows.run(project, day(1)).calls.made == 0
    assert (project / "requal.lock").read_bytes() == lock

    assert flows.run(project, day(31)).calls.made == 150
    assert events(project) == ["grant", "expiry", "grant"]


def test_release_blocking_waits_for_an_approver(tmp_path, flows, provider, monkeypatch):
    # The probes and the ranking are tested elsewhere. Here only the labels decide.
    monkeypatch.setattr("requal.authority.requirements.RULES", [rule for rule in RULES if rule.in_look])
    project = model_project(tmp_path, provider)
    flows.run(project, START)
    with pytest.raises(requal.InputError, match="does not support release_blocking"):
        requal.approve(project, judge="mini", now=START, **SIGNED)

    model_project(project, provider, sums(240, start=1000))
    with pytest.raises(requal.InputError, match="changed since the last run"):
        requal.approve(project, judge="mini", now=START, **SIGNED)
    assert any("requal approve" in step for step in flows.run(project, START).next_steps)
    assert (state(project, "release_blocking"), state(project, "optimization")) == ("awaiting_approval", "live")

    requal.approve(project, judge="mini", now=START, **SIGNED)
    flows.nightly(project, day(1))
    grant = requal.gate(project, judge="mini", role="release_blocking", now=day(30.5)).grant
    assert (grant.state, grant.approver, grant.expires) == ("live", "ada", day(31))
    approval = next(row for row in stored(project, "ledger") if row["event"] == "approval")
    assert (approval["actor"], approval["reason"]) == tuple(SIGNED.values())


def test_only_a_person_undoes_a_revocation(project, flows):
    assert command("revoke", "--project", project, "--judge", "mini", "--by", " ", "--reason", "x").exit_code == 2
    requal.revoke(project, judge="mini", now=START, **SIGNED)
    (project / "requal.lock").unlink()
    assert {grant.state for grant in flows.nightly(project, day(1)).grants} == {"revoked"}
    assert state(project, "diagnostic") == state(project, slice={"language": "tr"}) == "revoked"

    requal.approve(project, judge="mini", role="diagnostic", now=day(1), **SIGNED)
    assert (state(project, "diagnostic"), state(project)) == ("live", "revoked")
    requal.approve(project, judge="mini", role="monitoring", now=day(1), **SIGNED)
    flows.nightly(project, day(2))
    assert state(project, now=day(31)) == "live"


def test_a_revocation_made_in_a_checkout_reaches_the_ledger(project, tmp_path, flows):
    laptop = checkout(project, tmp_path / "laptop")
    requal.revoke(laptop, judge="mini", role="monitoring", now=START, **SIGNED)
    assert (state(laptop), state(laptop, "diagnostic")) == ("revoked", "live")
    assert not (laptop / "store").exists()

    shutil.copy(laptop / "requal.lock", project)
    for night in (1, 2):
        flows.nightly(project, day(night))
    assert (state(project), events(project)) == ("revoked", ["grant", "revocation"])


def test_old_labels_renew_nothing_and_new_ones_are_asked_for(tmp_path, flows):
    project = recorded_project(tmp_path, labels=[{"path": "labels.csv", "kind": "human"}], policy={"max_label_age": 20})
    write_csv(project / "labels.csv", [{"id": row["id"], "label": row["label"]} for row in sums(90)])
    flows.run(project, START)
    flows.nightly(project, day(19))
    assert any((project / "packets").rglob("*.csv"))
    flows.nightly(project, day(45))
    assert flows.emitted == ["requal.grant.expiring"]
    flows.nightly(project, day(50))
    # The update is to the intervals, which the unanswered packet has widened.
    assert events(project) == ["grant", "renewal", "update", "expiry"]
    assert "50 days old" in requal.gate(project, judge="mini", role="monitoring", now=day(50)).reason


def test_a_used_rubric_cannot_be_edited_without_a_bump(project, flows):
    edit(project / "rubric.yaml", lambda rubric: rubric["criteria"][0].update(rewordings=["Does it add up?"]))
    flows.run(project, START)
    edit(project / "rubric.yaml", lambda rubric: rubric["criteria"][0].update(rules=["Ignore spelling."]))
    before = files_in(project)
    refused = command("run", "--project", project)
    assert refused.exit_code == 2 and "rubric.yaml, line" in refused.stderr and "version: 2" in refused.stderr
    assert files_in(project) == before

    edit(project / "rubric.yaml", lambda rubric: rubric.update(version=2))
    assert flows.run(project, START).result("mini").support.stale == 180
    assert (state(project), events(project)) == ("inconclusive", ["grant", "replacement"])


def test_status_gives_slices_one_row_only_where_they_stand_alike(tmp_path, flows):
    rows = [row | {"language": ("de", "en", "fr", "tr")[n % 4]} for n, row in enumerate(sums(480))]
    project = recorded_project(tmp_path, rows, source={"slices": ["language"]})
    flows.run(project)
    requal.revoke(project, judge="mini", slice={"language": "tr"}, **SIGNED)
    lines = command("status", "--project", project).stdout.splitlines()
    (alike,), (revoked,) = ([line for line in lines if f"language={name}" in line] for name in ("de", "tr"))
    assert "language=de, language=en, language=fr " in alike and " monitoring " in alike
    assert " exploration " in revoked


def test_a_diagnostic_grant_is_made_and_renewed_without_a_sentinel_and_a_higher_one_is_not(tmp_path, provider):
    project = model_project(tmp_path, provider, sums(33))
    assert requal.estimate(project).calls == requal.run(project, now=START).calls.made == 33
    assert requal.run(project, now=day(29)).calls.made == 0
    assert state(project, "diagnostic", now=day(45)) == "live"

    model_project(tmp_path, provider, sums(120), budget={"calls": 100})
    assert requal.run(project, now=day(30)).result("mini").role == "monitoring"
    assert state(project, now=day(30)) != "live"
    model_project(tmp_path, provider, sums(120))
    assert requal.run(project, now=day(31)).calls.made > 500
    assert state(project, now=day(31)) == "live"
