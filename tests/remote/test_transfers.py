"""One machine at a time: what travels, what it costs, and what a failure leaves."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import requal
from requal.remote.sync import synced
from support.labelling import answered, send_back
from support.machines import carried, clone, restored
from support.monitoring import START, edit
from support.projects import command, command_json, make_project, stored, sums, write_csv
from support.s3 import KEY_ID, SECRET


@pytest.fixture
def project(audited, machine):
    """It has a store and grants, and has just been given a remote."""
    return machine(audited.project)


def in_remote(project, name):
    pushes = [json.loads(path.read_text()) for path in (project.parent / "remote/pushes").iterdir()]
    (blob,) = (push["files"][name] for push in pushes if name in push["files"])
    return project.parent / "remote/files" / blob["sha256"]


def test_a_store_is_backed_up_and_restored_byte_for_byte(project, s3):
    (project / "store/tokens.json").write_text("private to this machine")
    pushed = command_json("push", "--project", project)["pushed"]
    assert [exchange.path for exchange in s3.exchanges if exchange.method == "PUT"][-1].endswith("pushes/00000001.json")

    other = clone(project, "other")
    assert command_json("pull", "--project", other)["pulled"] == pushed
    assert pushed["files"] == len(set(carried(project).values())) + 1  # The last holds the cached calls.
    assert carried(other) == carried(project)
    assert not (other / "store/tokens.json").exists()
    assert requal.status(other).last_run == requal.status(project).last_run is not None
    assert "Nothing to push." in command("push", "--project", other).stdout


def test_a_store_of_the_first_release_travels_with_its_cache(tmp_path):
    shutil.unpack_archive(
        Path(__file__).parents[1] / "fixtures/first_format/project.zip", project := tmp_path / "project"
    )
    edit(project / "requal.yaml", lambda config: config.update(remote="../remote"))
    requal.push(project)
    other = restored(project)
    assert carried(other) == carried(project) != {}
    assert cached(other) == cached(project) != []


def cached(project, table="replies"):
    with closing(sqlite3.connect(project / "store/calls.sqlite")) as db:
        return db.execute(f"select * from {table}").fetchall()


def test_a_packet_drawn_on_one_machine_imports_on_another_and_is_read_on_a_third(labelled, machine):
    requal.push(project := machine(labelled.drawn))
    assert send_back(clone(project, "second"), labelled.rows[:8]).added == 8
    third = clone(project, "third")
    assert command_json("sql", "select count(*) as n from annotations", "--project", third)["rows"] == [{"n": 8}]
    (packet,) = requal.sample(third, size=0).packets
    assert answered(Path(packet.files[0])) == labelled.rows[8:]


def test_what_moves_is_what_is_new(project, audited, s3, flows):
    requal.push(project)
    first, other = audited.calls, clone(project, "other")
    assert requal.pull(other).pulled.replies == first
    assert cached(other) == cached(project)

    more = sums(185, start=1000)
    write_csv(project / "items.csv", more)
    write_csv(project / "labels.csv", [{"id": row["id"], "label": row["label"]} for row in more])
    before = set(carried(project))
    s3.mend()
    assert flows.run(project, START).calls.made == 5
    new = {content for name, content in carried(project).items() if name not in before}
    assert not [exchange for exchange in s3.exchanges if exchange.method == "GET" and "/files/" in exchange.path]
    assert sum(exchange.sent for exchange in s3.exchanges) < sum(map(len, new)) + 5000

    pulled = requal.pull(other).pulled
    assert (pulled.replies, pulled.files) == (5, len(new) + 1)
    assert cached(other, "spending") == cached(project, "spending")
    assert cached(other, "spending")[0][1] == first + 5
    (other / "store/calls.sqlite").unlink()
    assert requal.pull(other).pulled.replies == first + 5


def test_a_command_that_fails_still_pushes_the_calls_that_it_paid_for(project, audited):
    with pytest.raises(ZeroDivisionError), synced(project):
        raise ZeroDivisionError
    assert len(cached(restored(project))) == audited.calls


def test_an_unreachable_remote_stops_a_run_but_not_what_needs_only_git(project, s3, monkeypatch):
    project = clone(project, "clone")
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{unserved.getsockname()[1]}")
        for word in ("run", "pull", "push"):
            result = command(word, "--project", project)
            assert (result.exit_code, "the remote could not be reached" in result.stderr) == (4, True)
        assert not (project / "store").exists()
        for words in (
            ("gate", "--judge", "mini", "--role", "monitoring"),
            ("score", write_csv(project / "new.csv", sums(3)), "--judge", "mini"),
            ("status",),
            ("revoke", "--judge", "mini", "--by", "ada", "--reason", "doubts"),
        ):
            assert command(*words, "--project", project).exit_code == 0


def test_refused_credentials_are_named_and_not_shown(project, s3, monkeypatch):
    with monkeypatch.context() as checking:
        checking.setattr("moto.settings.INITIAL_NO_AUTH_ACTION_COUNT", 0)
        result = command("push", "--project", project)
    assert result.exit_code == 4
    assert "refused the credentials (403 InvalidAccessKeyId)" in result.stderr
    assert KEY_ID not in result.stderr and SECRET not in result.stderr
    assert requal.push(project).pushed.files


@pytest.mark.parametrize("failing", ["/files/", "/pushes/"])
def test_a_push_that_fails_says_so_shows_nothing_and_resumes(labelled, machine, s3, failing):
    requal.push(machine(labelled.drawn, "drawn"))
    project = machine(labelled.second)
    s3.before = lambda request: request.method == "PUT" and failing in request.path and 503
    with pytest.raises(requal.Interrupted, match=r"answered 503(.|\n)*kept on this machine"):
        requal.push(project)
    other = restored(project)
    assert not stored(other, "annotations")
    s3.mend()
    assert requal.push(project).pushed.files == (failing == "/files/")
    requal.pull(other)
    assert carried(other) == carried(project)


def test_a_kill_in_mid_push_loses_and_doubles_nothing(project, s3):
    before, spent = carried(project), cached(project, "spending")
    s3.after = lambda request: request.method == "PUT" and "/files/" in request.path and process.kill()
    process = subprocess.Popen([sys.executable, "-m", "requal.cli", "push", "--project", project])
    assert process.wait(timeout=120) == -signal.SIGKILL
    s3.mend()
    again = requal.push(project)
    assert again.pushed.files <= len(set(before.values())) and not again.merged
    other = restored(project)
    assert carried(other) == carried(project) == before
    assert cached(other, "spending") == cached(project, "spending") == spent != []


def test_a_push_whose_answer_is_lost_counts_once(project, s3):
    lost = iter([500])
    before, spent = carried(project), cached(project, "spending")
    s3.after = lambda request: request.method == "PUT" and "/pushes/" in request.path and next(lost, None)
    assert not requal.push(project).merged
    other = restored(project)
    assert carried(other) == carried(project) == before
    assert cached(other, "spending") == cached(project, "spending") == spent


def test_a_pull_that_fails_leaves_no_part_and_resumes(project, s3):
    files = requal.push(project).pushed.files
    other, allowed = clone(project, "other"), iter([None] * 5)
    s3.before = lambda request: "/files/" in request.path and next(allowed, 503)
    assert command("run", "--project", other).exit_code == 4
    assert not carried(other)
    s3.mend()
    assert requal.pull(other).pulled.files == files - 5
    assert carried(other) == carried(project)


def test_a_server_that_ignores_conditional_writes_is_refused(project, s3):
    s3.honours_conditions = False
    with pytest.raises(requal.InputError, match="ignores conditional writes"):
        requal.push(project)
    assert not [exchange for exchange in s3.exchanges if exchange.method == "PUT" and "/pushes/" in exchange.path]


def test_lost_and_damaged_files_come_back(project):
    requal.push(project)
    whole, store = carried(project), project / "store"
    (store / "annotations/part-000001.parquet").unlink()
    os.truncate(store / "ledger/part-000001.parquet", 100)
    shutil.rmtree(store / "runs")
    assert command("sql", "select 1", "--project", project).exit_code == 0
    assert carried(project) == whole
    part = store / "items/part-000001.parquet"
    part.write_bytes(part.read_bytes().replace(b"What is", b"What if"))
    assert "Restored 1 lost or damaged file" in command("pull", "--project", project).stdout
    assert carried(project) == whole


def test_a_damaged_part_is_never_pushed(project):
    part = project / "store/annotations/part-000001.parquet"
    part.write_bytes(part.read_bytes()[:200] + b"PAR1")
    with pytest.raises(requal.InputError, match=r"part-000001\.parquet: this part of the store is damaged"):
        requal.push(project)
    assert not (project.parent / "remote/pushes").exists()


def test_damage_in_the_remote_is_named_and_a_push_mends_it(project):
    requal.push(project)
    os.truncate(in_remote(project, "annotations/part-000001.parquet"), 100)
    other = clone(project, "other")
    result = command("run", "--project", other)
    assert (result.exit_code, "annotations/part-000001.parquet is missing or damaged" in result.stderr) == (2, True)
    assert requal.push(project).pushed.files == 1
    requal.pull(other)
    assert carried(other) == carried(project)


def test_an_emptied_remote_is_not_taken_for_a_new_one(project, tmp_path):
    requal.push(project)
    shutil.rmtree(tmp_path / "remote")
    fresh, lock = clone(project, "fresh"), (project / "requal.lock").read_bytes()
    assert command("run", "--project", fresh).exit_code == 2
    assert (fresh / "requal.lock").read_bytes() == lock
    result = command("run", "--project", project)
    assert (result.exit_code, '"requal push" fills it again' in result.stderr) == (4, True)
    requal.push(project)
    requal.pull(fresh)
    assert carried(fresh) == carried(project)


def test_a_project_keeps_out_of_anothers_remote_and_can_be_renamed(project):
    requal.push(project)
    other = clone(project, "other")
    for folder in (project, other):
        edit(folder / "requal.yaml", lambda config: config.update(name="renamed"))
    with pytest.raises(requal.InputError, match='holds the project "sums"'):
        requal.pull(other)
    requal.push(project)
    assert requal.pull(other).pulled.files


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"format": 99}, "Upgrade requal"),
        ({"files": {"../requal.yaml": {"sha256": "0" * 64, "size": 1}}}, "00000001.json in the remote .* is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(project, tmp_path, change, said):
    requal.push(project)
    edit(tmp_path / "remote/pushes/00000001.json", lambda push: push.update(change))
    with pytest.raises(requal.InputError, match=said):
        restored(project)


@pytest.mark.parametrize(
    ("remote", "exit_code", "said"),
    [
        (None, 2, "has no remote"),
        ("${NO_SUCH_REMOTE:-}", 2, "has no remote"),
        ("store/backup", 2, "overlap"),
        ("ftp://127.0.0.1/x", 2, 'cannot begin with "ftp://"'),
        ("s3://key:hunter2@bucket/x", 2, "keep credentials in the environment"),
        ("s3://bucket/x?signature=hunter2", 2, "keep credentials in the environment"),
        ("s3://no-such-bucket/x", 4, "answered 404 NoSuchBucket"),
        ("../not-mounted/remote", 4, "Mount or make that folder"),
        ("items.csv", 4, "could not be used"),
    ],
)
def test_a_bad_remote_gets_one_clear_error(tmp_path, s3, remote, exit_code, said):
    result = command("pull", "--project", make_project(tmp_path / "project", remote=remote))
    assert (result.exit_code, said in result.stderr, "hunter2" in result.stderr) == (exit_code, True, False)


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "obstore", None)
    with pytest.raises(requal.InputError, match="pip install obstore"):
        requal.run(make_project(tmp_path / "project", remote="../remote"))


def test_a_lost_file_of_the_call_cache_stops_nothing(project, tmp_path):
    requal.push(project)
    (replies,) = json.loads((tmp_path / "remote/pushes/00000001.json").read_text())["replies"]
    (tmp_path / "remote/files" / replies["sha256"]).unlink()
    other = clone(project, "other")
    assert "some calls may be made again" in requal.pull(other).notes[0]
    assert carried(other) == carried(project)
