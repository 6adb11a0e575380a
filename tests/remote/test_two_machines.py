"""Two machines write at once. Each works while the remote is out of its reach, and they push in either order."""

import random
import shutil
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

import requal
from requal.remote.bucket import Bucket
from requal.store.database import Database
from requal.store.store import Store
from requal.store.tables import ANNOTATIONS
from support.labelling import labels_and_doubts, sampled_project, send_back
from support.machines import REMOTE, carried, clone, restored
from support.monitoring import START, Flows, day, events, state
from support.projects import make_project, stored, sums, write_csv

SIGNED = {"judge": "mini", "by": "ada", "reason": "read the errors"}
in_either_order = pytest.mark.parametrize("order", [1, -1])


@contextmanager
def offline():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TEST_REMOTE", raising=False)
        yield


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


def test_labels_pushed_at_the_same_moment_are_all_kept(labelled, machine, s3, monkeypatch):
    first, second, create = machine(labelled.first, "first"), machine(labelled.second, "second"), Bucket.create

    def beaten_to_it(bucket, name, content):
        if name.startswith("pushes/"):
            monkeypatch.setattr(Bucket, "create", create)
            requal.push(second)
        return create(bucket, name, content)

    monkeypatch.setattr(Bucket, "create", beaten_to_it)
    assert requal.push(first).merged == ["annotations"]
    latest = meet(first, second)
    files = Counter((row["part"], row["file"]) for row in stored(latest, "annotations"))
    assert files == {(1, "c.csv"): 6, (2, "a.csv"): 3, (3, "b.csv"): 3}
    assert labels_and_doubts(latest) == ({row["id"]: row["label"] for row in sums(12)}, {})


def test_the_same_items_packets_and_labels_from_two_machines_count_once(labelled, machine, tmp_path):
    with offline():
        twin, rows = sampled_project(tmp_path / "twin", remote=REMOTE)
        send_back(twin, rows[6:], "c.csv")
    latest = meet(machine(labelled.second), twin)
    assert [len(stored(latest, table)) for table in ("items", "assignments", "annotations")] == [12, 12, 6]
    assert len(labels_and_doubts(latest)[0]) == 6


def test_other_answers_under_one_name_are_both_kept_and_told(labelled, machine):
    other = machine(labelled.drawn, "other")
    with offline():
        send_back(other, [row | {"label": "cannot tell"} for row in labelled.rows[6:]])
    requal.push(machine(labelled.second))
    assert requal.push(other).notes[0].startswith("6 labels came in under one labeller's name on two machines")
    assert len(stored(other, "annotations")) == 12


@pytest.mark.parametrize("seed", range(2))
def test_three_machines_in_any_order_keep_each_write_once_and_in_its_machines_order(tmp_path, seed):
    chance = random.Random(seed)
    machines = [make_project(tmp_path / name, remote=REMOTE) for name in ("first", "second", "third")]
    written = {machine.name: [] for machine in machines}
    with Database() as db:
        for number in range(12):
            writer = chance.choice(machines)
            with (store := Store(writer / "store")).locked():
                store.append(db, ANNOTATIONS, [{"annotator": writer.name, "revision": str(number)}], START)
            written[writer.name].append(str(number))
            chance.choice([requal.pull, requal.push])(chance.choice(machines))
    rows = stored(meet(*machines), "annotations")
    assert [row["part"] for row in rows] == list(range(1, 13))
    assert {name: [row["revision"] for row in rows if row["annotator"] == name] for name in written} == written


def test_a_kill_at_any_moment_of_a_merge_loses_and_doubles_nothing(labelled, machine, tmp_path, monkeypatch):
    requal.push(machine(labelled.second))
    other, replace = labelled.first, Path.replace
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
        killed, moves_left = shutil.copytree(other, tmp_path / f"killed-{moves}"), iter([True] * moves)
        try:
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", replace_until_killed)
                requal.pull(killed)
            break
        except Killed:
            requal.pull(killed)
            assert carried(killed) == carried(whole)
    assert 8 < moves < 99


def test_a_part_lost_before_its_push_is_not_hidden_by_anothers(labelled, machine):
    requal.push(machine(labelled.drawn))
    requal.pull(other := machine(labelled.first, "first"))
    (other / "store/annotations/part-000002.parquet").unlink()
    requal.push(machine(labelled.second, "second"))
    with pytest.raises(requal.InputError, match="this part of the store is missing"):
        requal.pull(other)


def test_a_machine_ingests_its_own_sources_again_after_anothers(labelled, machine):
    requal.push(project := machine(labelled.drawn))
    write_csv((older := clone(project, "older")) / "items.csv", sums(6))
    assert [requal.sample(each, size=0).packets[0].entries for each in (older, project)] == [6, 12]


@pytest.fixture(scope="module")
def after_a_night(audited, tmp_path_factory):
    """One copy renewed the judge, and the other found its model swapped."""
    renewed, suspended = (shutil.copytree(audited.project, tmp_path_factory.mktemp("night") / "p") for _ in range(2))
    with pytest.MonkeyPatch.context() as patch:
        Flows(patch).nightly(renewed, day(1))
        patch.setattr(audited.model, "name", "adder-2")
        Flows(patch).nightly(suspended, day(1))
    return renewed, suspended


@pytest.fixture
def pair(audited, machine):
    requal.push(first := machine(audited.project, "first"))
    return first, restored(first, "second")


@in_either_order
def test_a_renewal_on_one_machine_does_not_hide_a_suspension_on_the_other(after_a_night, machine, order):
    first, second = map(machine, after_a_night, ("first", "second"))
    assert (state(first, now=day(1)), state(second, now=day(1))) == ("live", "suspended")
    latest = meet(*(first, second)[::order])
    assert {"renewal", "suspension"} <= set(events(latest))
    assert state(clone(latest, "only-git"), now=day(1)) == "suspended"
    assert [row["outcome"] for row in stored(latest, "checks") if row["kind"] == "served_model"][-1] == "failed"


@in_either_order
def test_a_revocation_outlasts_an_approval_that_did_not_know_of_it(pair, order):
    first, second = pair
    requal.revoke(first, role="monitoring", now=START, **SIGNED)
    requal.push(first)
    requal.pull(second)
    with offline():
        requal.approve(first, role="monitoring", now=day(1), **SIGNED)
        requal.revoke(second, role="monitoring", now=day(1), **SIGNED)
    assert state(first, now=day(1)) == "live"
    assert state(clone(meet(*(first, second)[::order]), "only-git"), now=day(1)) == "revoked"


def test_a_revocation_that_was_lifted_does_not_come_back_with_a_late_push(pair):
    first, second = pair
    requal.revoke(first, role="monitoring", now=START, **SIGNED)
    shutil.copy(first / "requal.lock", second)
    requal.approve(second, role="monitoring", now=day(1), **SIGNED)
    assert state(meet(second, first), now=day(1)) == "live"
