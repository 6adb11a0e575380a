"""requal.lock through edits, merges, clones and stores that do not belong to it."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import requal
from support.locks import as_released
from support.monitoring import START, Flows, day, edit, recorded_project, state
from support.projects import command, files_in

SIGNED = {"by": "ada", "reason": "doubts"}
GATE = ("gate", "--judge", "mini", "--role", "monitoring")
LOCK = Path("requal.lock")


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """One project as it was when granted, when renewed, and when suspended for the loss of its labels."""
    folder = tmp_path_factory.mktemp("history")
    project = recorded_project(folder / "suspended")
    config = (project / "requal.yaml").read_text()
    with pytest.MonkeyPatch.context() as patch:
        flows = Flows(patch)
        for night, name in enumerate(("granted", "renewed")):
            flows.run(project, day(night))
            shutil.copytree(project, folder / name)
        edit(project / "requal.yaml", lambda settings: settings.update(labels=[]))
        flows.run(project, day(2))
    (project / "requal.yaml").write_text(config)
    return folder


@pytest.fixture
def checkout(history, tmp_path, monkeypatch):
    """The working folder, with the lock of one moment and the store of another, or none."""

    def make(lock, store=None):
        shutil.copytree(history / lock, tmp_path, ignore=shutil.ignore_patterns("store"), dirs_exist_ok=True)
        if store:
            shutil.copytree(history / store / "store", tmp_path / "store")
        monkeypatch.chdir(tmp_path)
        return tmp_path

    return make


def refusal(*words):
    result = command(*words)
    assert result.exit_code == 2, result.output
    return result.stderr


@pytest.mark.parametrize("store", [None, "granted"])
def test_no_command_writes_a_lock_whose_store_is_missing_or_older(checkout, flows, store):
    project = checkout("suspended", store)
    before = files_in(project)
    for words in (["run"], ["backfill"], ["approve", "--judge", "mini", "--by", "ada", "--reason", "x"]):
        told = refusal(*words)
        assert "suspension of the grant" in told and "Restore the store" in told and "requal start-afresh" in told
    with pytest.raises(requal.InputError, match="ledger lacks"):
        flows.nightly(project, day(3))
    assert files_in(project) == before and state(project) == "suspended"


def test_freezing_examples_writes_no_lock_without_its_store(checkout):
    project = checkout("granted")
    taught = {"name": "taught", "type": "openai", "model": "m", "base_url": "http://127.0.0.1:9/v1", "examples": 2}
    edit(project / "requal.yaml", lambda config: config.update(judges=[taught], splits={"development": 1}))
    before = LOCK.read_bytes()
    assert "requal start-afresh" in refusal("try", "--judge", "taught") and LOCK.read_bytes() == before


@pytest.mark.parametrize("store", [None, "granted"])
def test_starting_afresh_keeps_revocations_and_revives_no_grant(checkout, flows, store):
    project = checkout("suspended", store)
    requal.revoke(judge="mini", role="optimization", now=day(2), **SIGNED)
    assert state(project) == "suspended"
    assert "Gave up the grant of monitoring" in command("start-afresh").stdout
    assert state(project) in ("no_grant", "suspended")
    flows.run(project, day(3))
    assert (state(project), state(project, "optimization")) == ("live", "revoked")
    assert requal.start_afresh().given_up == []


def test_a_store_that_is_behind_does_not_shut_the_gate_and_a_damaged_one_stops_no_revocation(checkout):
    project = checkout("renewed", "granted")
    assert state(project, now=day(30.5)) == "live"
    (project / "store/ledger/part-000001.parquet").unlink()
    assert "ledger/part-000001.parquet" in refusal(*GATE)
    (project / "store/format.json").write_text("")
    requal.revoke(judge="mini", now=day(2), **SIGNED)
    shutil.rmtree(project / "store")
    assert state(project) == "revoked"


def test_an_older_lock_hides_no_suspension_or_revocation_from_the_store_beside_it(checkout, flows):
    project = checkout("granted", "suspended")
    asked = requal.gate(judge="mini", role="monitoring", now=day(2))
    assert asked.state == "suspended" and "older than the store" in asked.reason
    assert requal.status(now=day(2)).authority[0].role == "exploration"
    assert requal.score("items.csv", judge="mini", now=day(2)).status == "refused"
    flows.run(project, day(3))
    assert state(project) == "live"

    older = LOCK.read_bytes()
    requal.revoke(judge="mini", now=day(3), **SIGNED)
    LOCK.write_bytes(older)
    assert state(project) == "revoked"


def test_an_old_lock_from_another_store_opens_no_gate_beside_this_one(checkout, flows):
    project = checkout("renewed")
    foreign = LOCK.read_bytes()
    LOCK.unlink()
    edit(project / "requal.yaml", lambda config: config.update(labels=[{"path": "items.csv", "kind": "model"}]))
    flows.run(project, day(5))
    LOCK.write_bytes(foreign)
    assert "ledger lacks" in refusal(*GATE)


def top_grant(**fields):
    return lambda lock: lock["grants"][-1].update(fields)


EDITS = {
    "no approver": top_grant(role="release_blocking"),
    "also listed as refused": top_grant(role="optimization"),
    "longer than the policy's 30 days": top_grant(expires="2099-01-01T00:00:00Z"),
    "listed twice": lambda lock: lock["grants"].append(lock["grants"][-1]),
}


@pytest.mark.parametrize(
    "change", [*EDITS.values(), lambda lock: lock.pop("checksum"), lambda lock: lock.update(format=1)]
)
def test_an_edited_lock_is_refused_by_every_reader(checkout, change):
    checkout("granted")
    edit(LOCK, change)
    for words in (GATE, ["status"], ["run"], ["score", "items.csv", "--judge", "mini"]):
        assert 'edited or badly merged: its "checksum"' in refusal(*words)


def test_neither_a_revocation_nor_both_checksums_can_be_dropped(checkout):
    checkout("granted")
    requal.revoke(judge="mini", now=START, **SIGNED)
    edit(LOCK, lambda lock: lock["revocations"].clear())
    assert "does not match" in refusal(*GATE)
    edit(LOCK, lambda lock: (lock.pop("checksum"), lock.pop("revocations_checksum")))
    assert "is missing" in refusal(*GATE)


@pytest.mark.parametrize(("sign", "change"), EDITS.items())
def test_a_released_lock_opens_unless_it_contradicts_itself(checkout, sign, change):
    project = checkout("granted")
    edit(LOCK, as_released)
    assert state(project) == "live"
    edit(LOCK, change)
    assert sign in refusal(*GATE)


def test_the_ledger_shows_an_edit_that_a_released_lock_cannot_and_deleting_the_lock_mends_it(checkout, flows):
    project = checkout("suspended", "suspended")
    edit(LOCK, as_released)
    edit(LOCK, top_grant(state="live"))
    assert "ledger lacks" in refusal(*GATE) and "ledger lacks" in refusal("run")
    LOCK.unlink()
    flows.run(project, day(3))
    assert state(project) == "live"


def test_an_editor_may_reformat_the_lock(checkout):
    project = checkout("granted")
    whole_numbers = json.loads(LOCK.read_bytes(), parse_float=lambda text: json.loads(text.removesuffix(".0")))
    text = json.dumps(whole_numbers, indent="\t", sort_keys=True).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        LOCK.write_bytes(text.encode(encoding))
        assert state(project) == "live"


def merge(base, other):
    """Git's own merge into the working lock. Returns the number of conflicts."""
    return subprocess.run(["git", "merge-file", LOCK, base / LOCK, other / LOCK], check=False).returncode


def test_git_merges_a_revocation_from_a_clone_with_a_renewal(checkout, history):
    project = checkout("granted")
    requal.revoke(judge="mini", role="monitoring", now=START, **SIGNED)
    assert merge(history / "granted", history / "renewed") == 0
    assert (state(project), state(project, "diagnostic", now=day(30.5))) == ("revoked", "live")


def test_two_runs_never_merge_in_silence(checkout, history):
    checkout("renewed")
    assert merge(history / "granted", history / "suspended") > 0
    assert "merge conflict" in refusal(*GATE)
