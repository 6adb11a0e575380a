"""An answer that `requal label` has acknowledged is never lost or doubled."""

import errno
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

import requal
from requal.errors import InputError
from requal.store.store import Store
from support.label_server import Visitor, id_on, serving, unlabelled_project, visitors
from support.labelling import labels_and_doubts
from support.projects import command, command_json, files_in, stored


@contextmanager
def in_a_process(project, *options):
    words = ["label", "--kind", "program", "--annotator", "ada", "--size", "24", "--project", project, *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "requal.cli", *map(str, words)], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def printed_until(process, last):
    lines = []
    while not lines or not lines[-1].startswith(last):
        lines.append(process.stdout.readline())
        assert lines[-1], process.stderr.read()
    return "".join(lines)


def test_answers_outlive_a_kill_and_reach_every_command_and_no_token_is_logged_or_stored(tmp_path):
    project = unlabelled_project(tmp_path)
    with in_a_process(project, "--port", 0, "--json") as process:
        started = json.loads(printed_until(process, "}"))
        assert started["drawn"] == 24 and started["links"]["ada"].startswith("http://127.0.0.1:")
        ada = Visitor(started["links"]["ada"])
        done, (last, *held) = ada.work(6), ada.hand()
        ada.answer(last, id="in-flight")
        process.send_signal(signal.SIGKILL)
    (journal,) = (project / "store" / "answers").iterdir()
    journal.write_bytes(journal.read_bytes() + b'{"event":"answered","tok')

    assert stored(project, "annotations") == []
    assert command_json("status", "--project", project)["new_answers"] == 7
    assert '"requal label" has saved 7 new answers' in command("status", "--project", project).stdout
    assert set(requal.query("select id from labels", project=project)["id"]) == {id_on(e) for e in [*done, last]}

    with in_a_process(project, "--port", started["port"]) as process:
        printed = printed_until(process, "Press")
        assert started["links"]["ada"] in printed and started["organiser"] in printed and "Drew" not in printed
        assert ada.answer(last, id="in-flight")["labelled"] == 7
        assert ada.hand()[:4] == held
        ada.work(1)
        with socket.create_connection(("127.0.0.1", started["port"])) as garbled:
            garbled.sendall(f"POST /api/items HTTP/1.1\r\nAuthorization : Bearer {ada.token}\r\n\r\n".encode())
            assert b" 400 " in garbled.recv(100)
        process.terminate()
        logged = process.communicate()[1]
        assert process.returncode == 0 and logged.startswith("Stopped, with every answer saved")

    assert len(stored(project, "annotations")) == 8
    assert requal.run(project).result("adder").support.labelled == 8
    assert len(stored(project, "annotations")) == 8 and requal.status(project).new_answers == 0
    tokens = [link.partition("#")[2] for link in (started["organiser"], started["links"]["ada"])]
    assert not any(
        token.encode() in text for token in tokens for text in (logged.encode(), *files_in(project).values())
    )


def test_it_starts_and_saves_while_a_run_holds_the_lock(tmp_path):
    project = unlabelled_project(tmp_path)
    requal.sample(project, size=24)
    with Store(project / "store").locked(), serving(project, "ada") as server:
        visitors(server)[0].work(3)
        assert server.progress().criteria[0].labelled == 3
    assert stored(project, "annotations") == []
    assert requal.sample(project).packets[0].entries == 21
    assert len(stored(project, "annotations")) == 3


def test_an_answer_is_acknowledged_only_once_it_is_on_disk(tmp_path, monkeypatch):
    project = unlabelled_project(tmp_path)
    with serving(project, "ada") as server:
        (ada,) = visitors(server)
        first, second, *_ = ada.hand()
        write = os.write

        def fill_up(descriptor, text):
            if b'"answered"' not in text:
                return write(descriptor, text)
            write(descriptor, text[:40])
            raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as disk:
            disk.setattr(os, "write", fill_up)
            ada.answer(first, id="again", status=503)
        assert ada.hand()[0] == first
        assert ada.answer(first, id="again")["labelled"] == 1

        def fail(_):
            raise OSError(errno.EIO, "Input/output error")

        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", fail)
            ada.answer(second, id="unsure", status=503)
        ada.answer(second, id="unsure", status=503)
    assert id_on(first) in labels_and_doubts(project)[0]


def test_a_connection_that_drops_before_the_reply_doubles_nothing(tmp_path):
    project = unlabelled_project(tmp_path)
    with serving(project, "ada") as server:
        (ada,) = visitors(server)
        for entry, cut in zip(ada.hand()[:2], (None, -9), strict=True):
            body = json.dumps({"id": "same", "packet_id": entry["token"], "label": "pass"})
            head = f"POST /api/answers HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {ada.token}\r\n"
            with socket.create_connection(("127.0.0.1", server.port)) as dropped:
                dropped.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}"[:cut].encode())
            ada.answer(entry, "pass", id="same")
    (journal,) = (project / "store" / "answers").iterdir()
    assert journal.read_text().count('"answered"') == len(stored(project, "annotations")) == 2


def test_answers_reach_the_remote_but_the_secret_does_not_and_an_outage_stops_no_labelling(tmp_path):
    (bucket := tmp_path / "bucket").mkdir()
    here, there = (unlabelled_project(tmp_path / name, remote=str(bucket)) for name in ("here", "there"))
    with serving(here, "ada") as server:
        visitors(server)[0].work(2)
        requal.push(here)
        assert len(requal.query("from labels", project=there)) == 2
        visitors(server)[0].work(1)
    assert len(requal.query("from labels", project=there)) == 3
    assert (here / ".links" / "secret").read_bytes() not in b"".join(files_in(bucket).values())

    bucket.rename(tmp_path / "away")
    bucket.touch()
    with pytest.raises(requal.Interrupted), serving(here, "ada") as server:
        visitors(server)[0].work(1)
    assert len(stored(here, "annotations")) == 4


@pytest.mark.parametrize("damage", [b"\x00\x00\x00", b'{"event":"answered"}', b'{"event":"\xff"}'])
def test_a_damaged_line_is_named(tmp_path, damage):
    project = unlabelled_project(tmp_path)
    with serving(project, "ada") as server:
        visitors(server)[0].work(1)
    (journal,) = (project / "store" / "answers").iterdir()
    lines = journal.read_bytes().splitlines()
    journal.write_bytes(b"\r\n".join(lines))
    assert requal.status(project).new_answers == 1
    journal.write_bytes(b"\n".join([*lines[:2], damage, *lines[2:], b""]))
    with pytest.raises(InputError, match=rf"{journal.name}, line 3: .* damaged"):
        requal.run(project)
