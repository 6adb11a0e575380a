"""When a run is a Prefect flow run, and how it fares with the server, the network and the blocks that it finds."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import requal
from requal.flows.own_server import database_folder, temporary_server
from requal.flows.profiles import server_is_named
from requal.flows.server import prefect_server
from requal.store.tables import FACTS
from support.mailbox import mailbox
from support.monitoring import NO_PROBES, START, edit
from support.projects import as_if_large, command, make_project, stored, sums
from support.provider import Provider, Status

URL = "http://127.0.0.1:4200/api"
PROFILES = f'active = "{{}}"\n[profiles.alone]\n[profiles.team]\nPREFECT_API_URL = "{URL}"\n'
REQUAL = Path(sys.executable).with_name("requal")


def requal_in(folder, *words, **variables):
    """The command in a process of its own, where Prefect reads its settings afresh."""
    ours = ("PREFECT_", "NO_PROXY")
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith(ours)}
    return subprocess.run([REQUAL, *words], cwd=folder, env=environment | variables, capture_output=True, text=True)


def test_a_flow_run_and_a_large_one_store_the_same_tables_as_a_small_run(tmp_path, prefect_environment):
    from prefect.client.orchestration import SyncPrefectClient
    from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter

    def run(name, **how):
        judges = [
            {"name": "both-ways", "type": "python", "function": "judges:adder"},
            {"name": "logged", "type": "column", "column": "label"},
        ]
        project = make_project(tmp_path / name, name="Both", judges=judges, source={"slices": ["language"]})
        audit = requal.run(project, now=START, **how)
        store = project / "store"
        tables = {table: stored(project, table) for table in FACTS}
        tables["runs"] = stored(project, f"runs/{audit.run}")
        lock = json.loads((project / "requal.lock").read_text())
        files = {"lock": lock | {"checksum": None}}  # which covers the run's name
        files["manifest"] = (store / "runs" / audit.run / "manifest.json").read_text()
        rows = {
            table: sorted(json.dumps(row | {"latency_ms": None}, default=str) for row in rows)
            for table, rows in tables.items()
        }
        return json.loads(json.dumps(rows | files).replace(audit.run, "the run"))

    with SyncPrefectClient(prefect_environment["PREFECT_API_URL"]) as client:
        summaries = ArtifactFilter(key={"any_": ["requal-both-summary"]})
        alone = run("alone")
        with as_if_large():
            assert run("large") == alone
        assert client.read_artifacts(artifact_filter=summaries) == []
        assert run("flow", prefect=True) == alone
        (summary,) = client.read_artifacts(artifact_filter=summaries)
        tasks = client.read_task_runs(flow_run_filter=FlowRunFilter(id={"any_": [summary.flow_run_id]}))
    assert all(alone[table] for table in ("items", "annotations", "judgments", "ledger", "runs"))
    assert {"grade-both-ways-1", "probe-logged"} <= {task.name for task in tasks}
    assert all(task.state.is_completed() for task in tasks)


def test_the_demo_goes_into_the_folder_that_is_named_and_prints_json_alone(tmp_path, prefect_environment):
    done = command("demo", tmp_path / "my demo", "--json")
    audit = json.loads(done.stdout)
    assert (done.exit_code, audit["synthetic"], len(audit["answers"])) == (0, True, 5)
    assert Path(audit["report"]) == tmp_path / "my demo" / "reports" / "report.html"


@pytest.mark.parametrize(
    ("files", "variables", "named"),
    [
        ({}, {}, False),
        ({}, {"PREFECT_API_URL": URL}, True),
        ({"home/profiles.toml": PROFILES.format("team")}, {}, True),
        ({"home/profiles.toml": PROFILES.format("alone")}, {}, False),
        ({"home/profiles.toml": PROFILES.format("gone")}, {}, False),
        ({"home/profiles.toml": PROFILES.format("alone")}, {"PREFECT_PROFILE": "team"}, True),
        ({"home/profiles.toml": PROFILES.format("team")}, {"PREFECT_API_URL": ""}, False),
        ({"mine.toml": PROFILES.format("team")}, {"PREFECT_PROFILES_PATH": "mine.toml"}, True),
        ({"mine.toml": PROFILES.format("team"), "prefect.toml": 'profiles_path = "mine.toml"'}, {}, True),
        ({".env": f'export PREFECT_API_URL="{URL}"'}, {}, True),
        ({".env": f"# PREFECT_API_URL={URL}"}, {}, False),
        ({"prefect.toml": f'[api]\nurl = "{URL}"'}, {}, True),
        ({"pyproject.toml": f'[tool.prefect]\napi.url = "{URL}"'}, {}, True),
        ({"pyproject.toml": '[project]\nname = "mine"'}, {}, False),
    ],
)
def test_a_server_is_found_wherever_prefect_finds_one(tmp_path, monkeypatch, files, variables, named):
    from prefect.settings import Settings

    monkeypatch.chdir(tmp_path)
    (tmp_path / "home").mkdir()
    for name in ("PREFECT_API_URL", "PREFECT_PROFILES_PATH"):
        monkeypatch.delenv(name, raising=False)
    for name, value in ({"PREFECT_HOME": str(tmp_path / "home")} | variables).items():
        monkeypatch.setenv(name, value)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert server_is_named() == bool(Settings().api.url) == named


def test_an_unchanged_run_imports_none_of_the_slowest_libraries(tmp_path):
    requal.init(tmp_path)
    requal.run(tmp_path)
    (tmp_path / "prefect.toml").write_text("not TOML")
    done = requal_in(tmp_path, "run", PREFECT_HOME=str(tmp_path), PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0 and "Calls: 0 made" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "duckdb" in imported
    assert not imported & {"prefect", "great_expectations", "pandas", "scipy.special", "aiohttp", "xlsxwriter"}
    assert not imported & {"pyarrow.compute", "pyarrow.parquet", "rich", "requal.readers.delimited"}

    refused = requal_in(tmp_path, "run", "--prefect", PREFECT_HOME=str(tmp_path))
    assert (refused.returncode, refused.stderr.startswith("Prefect cannot read its settings")) == (2, True)


def test_the_server_of_a_profile_that_wants_a_password_is_one_message(tmp_path):
    with mailbox(lambda path: 200 if path.endswith("/health") else 401) as server:
        (tmp_path / "profiles.toml").write_text(PROFILES.format("team").replace(URL, f"{server.url}/api"))
        refused = requal_in(make_project(tmp_path, sums(6)), "run", PREFECT_HOME=str(tmp_path))
    assert (refused.returncode, refused.stdout) == (2, "")
    assert refused.stderr.splitlines() == [
        "the Prefect server refused the credentials (HTTP 401).",
        "Set PREFECT_API_AUTH_STRING to its user:password, or PREFECT_API_KEY for Prefect Cloud.",
    ]


@pytest.mark.parametrize("words", [["run", "--prefect"], ["nightly"], ["announce"], ["serve"]])
@pytest.mark.parametrize(
    ("status", "exit_code", "told"),
    [(403, 2, "refused the credentials"), (404, 2, "does not lead to a Prefect"), (500, 4, "(HTTP 500)")],
)
def test_every_command_checks_the_server_first(tmp_path, words, status, exit_code, told):
    from prefect.settings import PREFECT_API_URL, temporary_settings

    with mailbox(lambda path: status) as server, temporary_settings({PREFECT_API_URL: f"{server.url}/api"}):
        refused = command(*words, "--project", make_project(tmp_path, sums(6)))
    assert (refused.exit_code, refused.stdout) == (exit_code, "")
    assert told in refused.stderr


def test_a_server_that_never_answers_is_given_up(tmp_path, monkeypatch):
    from prefect.settings import PREFECT_API_URL, temporary_settings

    monkeypatch.setattr("requal.flows.server.ANSWER_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://user:hunter2@127.0.0.1:{silent.getsockname()[1]}/api"
        with temporary_settings({PREFECT_API_URL: url}):
            stopped = command("nightly", "--project", make_project(tmp_path, sums(6)))
    assert stopped.exit_code == 4 and "does not answer" in stopped.stderr and "hunter2" not in stopped.stderr


def test_a_temporary_server_that_dies_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr("requal.flows.own_server.database_folder", lambda: tmp_path)
    (tmp_path / "prefect.db").write_text("no database" * 100)
    with pytest.raises(requal.Interrupted, match=r"(?s)did not start.*not a database.*move .* away"):
        temporary_server.__wrapped__()


def copy_database(to):
    to.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(database_folder() / "prefect.db")) as source, closing(sqlite3.connect(to)) as copy:
        source.backup(copy)


def test_alerts_go_out_from_a_temporary_server_under_a_proxy_and_beside_a_secrets_py(tmp_path, prefect_environment):
    """The blocks are in the user's own database, which is of a version that this Prefect could not migrate."""
    from prefect.blocks.notifications import SlackWebhook

    home, project = tmp_path / "home", make_project(tmp_path / "project", **NO_PROBES)
    requal.run(project)
    (project / "secrets.py").write_text("KEY = 1")
    blocks = ["slack-webhook/revoked", "slack-webhook/mistyped", "slack-webhook/evals"]
    edit(
        project / "requal.yaml", lambda c: (c["judges"][0].update(function="judges:pushover"), c.update(notify=blocks))
    )

    with mailbox(lambda path: 403 if "revoked" in path else 200) as chat, mailbox(lambda path: 502) as proxy:
        copy_database(home / "requal" / "prefect.db")  # which saves migrating a new one
        with prefect_server():
            for name in ("revoked", "evals"):
                SlackWebhook(url=f"{chat.url.replace('http', 'json')}/{name}-hook").save(name)
        copy_database(home / "prefect.db")
        with closing(sqlite3.connect(home / "prefect.db")) as own, own:
            own.execute("update alembic_version set version_num = 'another'")
        before = (home / "prefect.db").read_bytes()
        done = requal_in(project, "run", PREFECT_HOME=str(home), HTTP_PROXY=proxy.url, http_proxy=proxy.url)

    assert (done.returncode, proxy.paths) == (0, []), done.stderr
    assert (chat.paths, chat.messages[1]["message"][:14]) == (["/revoked-hook", "/evals-hook"], "adder has lost")
    started, revoked, mistyped = [line for line in done.stderr.splitlines() if "s left" not in line]
    assert started == "starting a temporary Prefect server"
    assert revoked.startswith(
        'The alert was not sent through "slack-webhook/revoked": it failed with NotificationError'
    )
    assert mistyped.startswith('The alert was not sent through "slack-webhook/mistyped": there is no such block')
    assert "-hook" not in done.stderr + done.stdout
    assert (home / "prefect.db").read_bytes() == before


def test_a_failed_flow_tells_its_caller_the_detail_and_the_server_none(tmp_path, prefect_environment):
    from prefect.client.orchestration import SyncPrefectClient
    from prefect.client.schemas.filters import FlowRunFilter, LogFilter
    from prefect.client.schemas.sorting import FlowRunSort
    from prefect.logging.handlers import APILogHandler

    with Provider(lambda asked: Status(401, "PRIVATE")) as provider:
        judge = {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url}
        with pytest.raises(requal.InputError, match="key"):
            requal.nightly(make_project(tmp_path / "in-a-task", sums(6), judges=[judge]))
    with pytest.raises(requal.InputError, match="PRIVATE"):
        requal.nightly(make_project(tmp_path / "in-the-flow", [sums(1)[0] | {"id": "PRIVATE"}] * 2))

    APILogHandler().flush()
    with SyncPrefectClient(prefect_environment["PREFECT_API_URL"]) as client:
        flows = client.read_flow_runs(sort=FlowRunSort.START_TIME_DESC, limit=2)
        ids = {"any_": [flow.id for flow in flows]}
        tasks = [
            task for task in client.read_task_runs(flow_run_filter=FlowRunFilter(id=ids)) if task.state.is_failed()
        ]
        logged = "".join(log.message for log in client.read_logs(LogFilter(flow_run_id=ids)))
    assert ["Run the command at a terminal" in run.state.message for run in flows + tasks] == [True] * 3
    assert "items.csv has a fault" in logged and "PRIVATE" not in logged
