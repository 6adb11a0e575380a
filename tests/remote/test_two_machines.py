"""Two machines write at once. Each works while the remote is out of its reach, and they push in either order."""

import random
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import requal
from requal.remote.bucket import Bucket
from support.labelling import answered, labels_and_doubts, sampled_project, send_back
from support.machines import carried, clone, restored
from support.monitoring import START, Flows, Model, day, events, model_project, state
from support.projects import make_project, stored, sums
from support.provider import Provider

REMOTE = "${TEST_REMOTE:-}"
SIGNED = {"judge": "mini", "by": "ada", "reason": "read the errors"}
in_either_order = pytest.mark.parametrize("order", [1, -1])


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    """The remote is a folder, except within `offline()`."""
    monkeypatch.setenv("TEST_REMOTE", str(tmp_path / "remote"))

    @contextmanager
    def apart():
        with monkeypatch.context() as patch:
            patch.delenv("TEST_REMOTE")
            yield

    return apart


def meet(*machines):
    """Each pushes in turn and then all pull. Returns a new machine, which like them has every part once."""
    for machine in machines:
        requal.push(machine)
    latest = restored(machines[-1], "latest")
    for machine in machines:
        requal.pull(machine)
        assert carried(machine) == carried(latest)
    for table in ("annotations", "ledger", "items"):
        parts = [row["part"] for row in stored(latest, table)]
        assert parts == sorted(parts)
    return latest


def test_labels_imported_at_the_same_moment_are_all_kept(tmp_path, s3, monkeypatch):
    project, rows = sampled_project(tmp_path / "project", remote=s3.remote)
    other, create = restored(project), Bucket.create

    def beaten_to_it(bucket, name, content):
        if name.startswith("pushes/"):
            monkeypatch.setattr(Bucket, "create", create)
            send_back(other, rows[4:], "theirs.csv")
        return create(bucket, name, content)

    monkeypatch.setattr(Bucket, "create", beaten_to_it)
    send_back(project, rows[:4], "ours.csv")
    latest = meet(project, other)
    assert [(row["part"], row["file"]) for row in stored(latest, "annotations")] == [
        *[(1, "theirs.csv")] * 8,
        *[(2, "ours.csv")] * 4,
    ]
    assert labels_and_doubts(latest) == ({row["id"]: row["label"] for row in sums(12)}, {})


def test_the_same_items_samples_and_labels_from_two_machines_count_once(tmp_path, offline):
    with offline():
        (first, rows), (second, _) = (sampled_project(tmp_path / name, remote=REMOTE) for name in ("first", "second"))
        send_back(first, rows)
        send_back(second, rows)
    latest = meet(first, second)
    assert [len(stored(latest, table)) for table in ("items", "assignments", "annotations")] == [12, 12, 12]
    assert requal.run(latest).results[0].support.labelled == 12


def test_other_answers_under_one_name_are_both_kept_and_told(tmp_path, offline):
    project, rows = sampled_project(tmp_path / "project", remote=REMOTE)
    other = restored(project)
    with offline():
        send_back(other, [row | {"label": "fail"} for row in rows])
    send_back(project, rows)
    assert requal.push(other).notes[0].startswith("8 labels came in under one labeller's name on two machines")
    assert len(stored(other, "annotations")) == 24


def test_three_machines_in_any_order_lose_no_label(tmp_path, offline):
    chance, (project, rows) = random.Random(0), sampled_project(tmp_path / "project", size=6, remote=REMOTE)
    machines = [project, restored(project, "second"), restored(project, "third")]
    for place, row in enumerate(rows):
        with offline():
            send_back(chance.choice(machines), [row], f"{place}.csv")
        chance.choice([requal.pull, requal.push])(chance.choice(machines))
    latest = meet(*machines)
    assert sorted(row["part"] for row in stored(latest, "annotations")) == [1, 2, 3, 4, 5, 6]
    assert labels_and_doubts(latest)[0] == {row["id"]: row["label"] for row in sums(6)}


def test_a_kill_at_any_moment_of_a_merge_loses_and_doubles_nothing(tmp_path, offline, monkeypatch):
    project, rows = sampled_project(tmp_path / "project", remote=REMOTE)
    other, replace = restored(project), Path.replace
    with offline():
        send_back(other, rows[:3], "a.csv")
        send_back(other, rows[3:6], "b.csv")
    send_back(project, rows[6:], "c.csv")
    whole = shutil.copytree(other, tmp_path / "whole")
    requal.pull(whole)
    assert len(stored(whole, "annotations")) == 12

    class Killed(BaseException):
        pass

    def replace_until_killed(source, target):
        if not next(moves_left, False):
            raise Killed
        return replace(source, target)

    for moves in range(100):
        machine, moves_left = shutil.copytree(other, tmp_path / f"killed-{moves}"), iter([True] * moves)
        try:
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", replace_until_killed)
                requal.pull(machine)
            break
        except Killed:
            requal.pull(machine)
            assert carried(machine) == carried(whole)
    assert 8 < moves < 99


def test_a_part_lost_before_its_push_is_not_hidden_by_anothers(tmp_path, offline):
    project, rows = sampled_project(tmp_path / "project", remote=REMOTE)
    other = restored(project)
    with offline():
        send_back(other, rows[:6])
    (other / "store/annotations/part-000001.parquet").unlink()
    send_back(project, rows[6:])
    with pytest.raises(requal.InputError, match="this part of the store is missing"):
        requal.pull(other)


def test_a_machine_ingests_its_own_sources_again_after_anothers(tmp_path):
    project = make_project(tmp_path / "project", sums(12), remote=REMOTE, labels=[])
    requal.sample(project, size=0)
    requal.sample(make_project(clone(project, "older"), sums(6), remote=REMOTE, labels=[]), size=0)
    requal.sample(project, size=12, formats=["csv"])
    assert len(answered(next((project / "packets").glob("*.csv")))) == 12


@pytest.fixture(scope="module")
def granted(tmp_path_factory):
    model = Model()
    with Provider(model) as provider, pytest.MonkeyPatch.context() as patch:
        project = model_project(tmp_path_factory.mktemp("granted") / "project", provider, remote=REMOTE)
        Flows(patch).run(project, START)
        yield project, model


@pytest.fixture
def pair(granted, tmp_path):
    project, model = granted
    model.name = "adder-1"
    requal.push(first := shutil.copytree(project, tmp_path / "first"))
    return first, restored(first, "second"), model


@in_either_order
def test_a_renewal_on_one_machine_does_not_hide_a_suspension_on_the_other(pair, offline, flows, order):
    first, second, model = pair
    with offline():
        flows.nightly(first, day(1))
        model.name = "adder-2"
        flows.nightly(second, day(1))
    assert (state(first, now=day(1)), state(second, now=day(1))) == ("live", "suspended")
    latest = meet(*(first, second)[::order])
    assert {"renewal", "suspension"} <= set(events(latest))
    assert state(clone(latest, "only-git"), now=day(1)) == "suspended"
    flows.run(latest, day(1))
    assert state(latest, now=day(1)) == "suspended"


@in_either_order
def test_a_revocation_outlasts_an_approval_that_did_not_know_of_it(pair, offline, order):
    first, second, _ = pair
    requal.revoke(first, role="monitoring", now=START, **SIGNED)
    requal.push(first)
    requal.pull(second)
    with offline():
        requal.approve(first, role="monitoring", now=day(1), **SIGNED)
        requal.revoke(second, role="monitoring", now=day(1), **SIGNED)
    assert state(first, now=day(1)) == "live"
    assert state(clone(meet(*(first, second)[::order]), "only-git"), now=day(1)) == "revoked"


def test_a_revocation_that_was_lifted_does_not_come_back_with_a_late_push(pair, flows):
    first, second, _ = pair
    requal.revoke(first, role="monitoring", now=START, **SIGNED)
    shutil.copy(first / "requal.lock", second)
    requal.approve(second, role="monitoring", now=day(1), **SIGNED)
    assert state(meet(second, first), now=day(1)) == "live"
