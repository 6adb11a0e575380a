"""`requal serve`, and then a work pool, on one real Prefect server."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import pytest

import requal
from requal.config.project import Project
from requal.deployments.watcher import Watcher
from requal.store.history import manifests
from requal.store.store import Store
from support.mailbox import mailbox
from support.monitoring import NO_PROBES, Flows, edit, events
from support.projects import command, make_project, stored

pytestmark = pytest.mark.skipif(not Path("/proc").is_dir(), reason="Processes are listed through /proc.")
NEVER = "0 0 29 2 *"
NAME, DEPLOYED, POOLED = "sums [v2]", "sums-v2-", "!pooled [v2]"
"""As patterns, which is how Prefect reads what a trigger matches, these would not match themselves."""


def eventually(find, seconds=360):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.5)
    return found


def started_under(home):
    """The processes that work in this folder, as only those that these tests start do."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cwd"):
        try:
            found += [int(path.parent.name)] if path.readlink() == home else []
        except OSError:
            continue
    return found


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("home").resolve()
    project = make_project(
        tmp_path_factory.mktemp("p"), name=NAME, schedule={"cron": NEVER}, notify="custom-webhook/inbox", **NO_PROBES
    )
    with pytest.MonkeyPatch.context() as patch:
        Flows(patch).run(project)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    environment |= {"PREFECT_HOME": str(home), "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "2"}
    (home / "secrets.py").write_text("KEY = 1")
    words = [sys.executable, "-P", "-m", "requal.cli", "serve", "--project", project, "--port", str(port)]
    log, url = home / "serve.log", f"http://127.0.0.1:{port}"

    def api(path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"{url}/api/{path}", data, {"Content-Type": "application/json"}, method=method)
        for tries_left in reversed(range(20)):
            try:
                with urlopen(request) as reply:
                    return json.loads(reply.read() or "null")
            except HTTPError as error:
                if error.code != 503 or not tries_left:  # 503: the server's SQLite is busy
                    raise
                time.sleep(0.5)
        return None

    def finished(flow, name=DEPLOYED):
        deployment = api(f"deployments/name/{flow}/{quote(name)}")["id"]
        runs = api("flow_runs/filter", {"deployments": {"id": {"any_": [deployment]}}})
        assert not [run for run in runs if run["state_type"] in ("FAILED", "CRASHED")], log.read_text()
        return [run for run in runs if run["state_type"] == "COMPLETED"]

    with log.open("w") as output, subprocess.Popen(words, env=environment, cwd=home, stderr=output) as process:
        try:
            eventually(lambda: "Serving" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            client = environment | {"PREFECT_API_URL": f"{url}/api", "DO_NOT_TRACK": "1"}
            yield SimpleNamespace(**locals())
        finally:
            process.terminate()


def test_it_has_a_ui_and_a_schedule_that_fires(served):
    with urlopen(served.url) as page:
        assert b"<html" in page.read()
    deployment = served.api(f"deployments/name/nightly/{DEPLOYED}")
    (schedule,) = deployment["schedules"]
    assert schedule["schedule"]["cron"] == NEVER

    def is_scheduled_in(seconds):
        moment = time.time() + seconds
        cron = time.strftime("%M %H %d %m * %S", time.gmtime(moment))
        served.api(f"deployments/{deployment['id']}/schedules/{schedule['id']}", {"schedule": {"cron": cron}}, "PATCH")
        where = {"deployments": {"id": {"any_": [deployment["id"]]}}}
        eventually(lambda: served.api("flow_runs/count", where) or time.time() > moment + seconds)
        return served.api("flow_runs/count", where)

    # Once, a few seconds from now. A busy machine's scheduler may miss that moment, and is then given a later one.
    assert any(map(is_scheduled_in, (4, 16, 64)))
    (run,) = eventually(lambda: served.finished("nightly"))
    assert run["auto_scheduled"]
    last = manifests(Store(served.project / "store"))[-1]
    assert (last["flow"], last["calls"]["made"]) == ("nightly", 120)


def test_a_ladder_edit_triggers_a_run_and_a_lost_role_is_told(served):
    with mailbox() as inbox:
        kind = served.api("block_types/slug/custom-webhook")["id"]
        schema = served.api("block_schemas/filter", {"block_schemas": {"block_type_id": {"any_": [kind]}}})[0]["id"]
        data = {"name": "inbox", "url": inbox.url, "json_data": {"text": "{{body}}"}}
        served.api(
            "block_documents/", {"name": "inbox", "block_type_id": kind, "block_schema_id": schema, "data": data}
        )

        edit(served.project / "requal.yaml", lambda config: config["judges"][0].update(function="judges:pushover"))
        eventually(lambda: served.finished("ladder-change"))
    assert [message["text"][:14] for message in inbox.messages] == ["adder has lost"]
    assert requal.gate(served.project, judge="adder", role="monitoring").state == "not_qualified"
    assert eventually(
        lambda: served.api("events/filter", {"filter": {"event": {"name": ["requal.role.lost"]}}})["total"]
    )


def test_a_rubric_bump_triggers_a_backfill(served):
    before = {row["judge_version"] for row in stored(served.project, "judgments")}
    edit(served.project / "rubric.yaml", lambda r: (r.update(version=2), r["criteria"][0].update(rules=["Be exact."])))
    eventually(lambda: served.finished("backfill") and len(served.finished("ladder-change")) == 2)
    assert len([row for row in stored(served.project, "judgments") if row["judge_version"] not in before]) == 120
    assert events(served.project) == ["grant", "replacement"]


def test_a_process_worker_runs_the_deployments_of_prefect_yaml(served, tmp_path):
    from prefect.settings import PREFECT_API_URL, temporary_settings

    project = make_project(tmp_path / "pooled", name=POOLED, **NO_PROBES)
    with pytest.MonkeyPatch.context() as patch:
        Flows(patch).run(project)
    edit(
        project / "rubric.yaml", lambda r: (r.update(version=2, labels_from=1), r["criteria"][0].update(rules=["Add."]))
    )
    served.api("work_pools/", {"name": "audits", "type": "process"})
    environment = served.client | {"REQUAL_PROJECT": str(project), "REQUAL_NAME": POOLED, "REQUAL_POOL": "audits"}

    def python(*words):
        done = subprocess.run([sys.executable, "-m", *words], env=environment, cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def waiting():
        where = {"work_pools": {"name": {"any_": ["audits"]}}}
        return [run for run in served.api("flow_runs/filter", where) if not run["auto_scheduled"]]

    (tmp_path / "prefect.yaml").write_text(files("requal.deployments").joinpath("prefect.yaml").read_text())
    python("prefect", "--no-prompt", "deploy", "--all")
    with temporary_settings({PREFECT_API_URL: f"{served.url}/api"}):
        assert command("announce", "--project", project).exit_code == 0
    nightly = served.api(f"deployments/name/nightly/{quote(POOLED)}")
    served.api(f"deployments/{nightly['id']}/create_flow_run", {})
    eventually(lambda: len(waiting()) == 3)
    # The three overlap, and take turns at the store.
    python("prefect", "worker", "start", "--pool", "audits", "--run-once", "--install-policy", "never")
    assert all(served.finished(flow, POOLED) for flow in ("nightly", "ladder-change", "backfill"))
    assert events(project) == ["grant", "replacement", "grant"]


def test_it_stops_cleanly(served):
    assert len(started_under(served.home)) >= 3
    served.process.send_signal(signal.SIGINT)
    assert served.process.wait(60) == 0
    assert started_under(served.home) == []
    assert "Traceback" not in served.log.read_text()
    assert [path.parent.name for path in served.home.rglob("prefect.db")] == ["requal"]


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    script = (
        "import os, time\nfrom requal.processes import child\n"
        "with child(['-c', 'import os; os.system(\"sleep 60\")'], os.environ): time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent:
        eventually(lambda: len(started_under(tmp_path.resolve())) >= 4)
        parent.kill()
    eventually(lambda: not started_under(tmp_path.resolve()), 40)


def test_the_watcher_tells_of_a_settled_change_once(tmp_path, flows):
    project = make_project(tmp_path, **NO_PROBES)
    flows.run(project)
    watcher = Watcher(project)
    assert [watcher.poll(), watcher.poll()] == [None, None]
    config = (project / "requal.yaml").read_text()
    (project / "requal.yaml").write_text(config[:40])
    assert watcher.poll() is None
    (project / "requal.yaml").write_text(config.replace("judges:adder", "judges:pushover"))
    assert [found and list(found.judges) for found in (watcher.poll() for _ in range(3))] == [None, ["adder"], None]


def test_a_trigger_matches_its_own_project_and_no_other(tmp_path):
    from prefect.server.events.schemas.events import Resource, ResourceSpecification

    from requal.deployments.definitions import deployments
    from requal.tasks.events import resource_id

    names = ["support [v2]", "support v", "support *", "support ?", "!support"]
    for name in names:
        for deployment in deployments(Project(make_project(tmp_path, name=name)))[1:]:
            match = ResourceSpecification(deployment.triggers[0].match.root)
            fired = [other for other in names if match.matches(Resource({"prefect.resource.id": resource_id(other)}))]
            assert fired == [name]


def test_a_bad_schedule_is_refused_before_anything_starts(tmp_path):
    refused = command("serve", "--project", make_project(tmp_path, schedule={"cron": "nightly"}))
    assert refused.exit_code == 2 and "is not a schedule" in refused.stderr
