"""A Python judge on a real Dask cluster of two worker processes."""

import os

import pytest
from distributed import LocalCluster

import requal
from support.monitoring import NO_PROBES
from support.projects import JUDGES, command, make_project, stored

HEAVY = """

def heavy(packet):
    import hashlib, os, pathlib
    notes = pathlib.Path({notes!r})
    (notes / f"pid-{{os.getpid()}}").touch()
    hashlib.pbkdf2_hmac("sha256", packet.output.encode(), b"salt", 10_000)
    if "What is 60 +" in packet.input and (notes / "die").exists():
        (notes / "die").rename(notes / "died")
        os.kill(os.getpid(), 9)
    if "What is 7 +" in packet.input:
        raise ValueError("unlucky")
    return adder(packet)
"""


@pytest.fixture(scope="module")
def scheduler(prefect_environment):
    quiet = {"PREFECT_API_URL": prefect_environment["PREFECT_API_URL"], "PREFECT_LOGGING_LEVEL": "CRITICAL"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50, "env": quiet}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


def graded(folder, **judge):
    """The judgments and figures of a run, and the processes that graded."""
    judges = [{"name": "heavy", "type": "python", "function": "judges:heavy"} | judge]
    code = JUDGES + HEAVY.format(notes=str(folder.parent))
    audit = requal.run(make_project(folder, code=code, judges=judges, labels=[{"path": "items.csv", "kind": "model"}]))
    columns = ("revision", "judge_version", "verdict", "error", "error_cause", "calls")
    rows = sorted(tuple(row[name] for name in columns) for row in stored(folder, "judgments"))
    marks = list(folder.parent.glob("pid-*"))
    for mark in marks:
        mark.unlink()
    return (rows, audit.results, audit.calls), {int(mark.name.removeprefix("pid-")) for mark in marks}


def test_a_cluster_gives_the_tables_of_a_local_run_even_when_a_worker_dies(tmp_path, scheduler):
    local, processes = graded(tmp_path / "local")
    assert (len(local[0]), processes) == (120, {os.getpid()})

    (tmp_path / "die").touch()
    remote, processes = graded(tmp_path / "remote", scheduler=scheduler, shard=40)
    assert remote == local
    assert len(processes) >= 2 and os.getpid() not in processes
    assert (tmp_path / "died").exists()


def test_a_cluster_without_workers_stops_the_run_and_frees_the_project(tmp_path, prefect_environment, monkeypatch):
    monkeypatch.setattr("requal.tasks.workers.WORKER_SECONDS", 2)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, silence_logs=50) as cluster:
        judge = {"name": "adder", "type": "python", "function": "judges:adder"}
        make_project(tmp_path, judges=[judge | {"scheduler": cluster.scheduler_address}])
        stopped = command("run", "--project", tmp_path)
    assert stopped.exit_code == 4
    assert stopped.stderr.count("The Dask cluster has no worker.") == 1
    assert "has had no worker for 2 seconds" in stopped.stdout
    assert stored(tmp_path, "ledger") == []
    assert requal.run(make_project(tmp_path, judges=[judge], **NO_PROBES)).status == "complete"
