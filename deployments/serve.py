"""`requal serve`: a Prefect server unless there is one, a runner for the three deployments, and the watcher."""

import logging
import os
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.exceptions import ObjectNotFound

from requal.config.project import Project
from requal.deployments.definitions import deployments
from requal.deployments.watcher import Watcher
from requal.errors import InputError, Interrupted
from requal.flows.own_server import HOST, START_SECONDS, starting
from requal.flows.server import bypass_proxy, connected, named_server
from requal.processes import Process, child
from requal.tasks.events import emit_changes

WATCH_SECONDS = 2

log = logging.getLogger("requal")


def serve(project: Project, port: int) -> None:
    names = [f"{deployment.flow_name}/{deployment.name}" for deployment in deployments(project)]
    with _server(port) as (url, servers), connected(url):
        arguments = ["-m", "requal.deployments.definitions", str(project.root)]
        with child(arguments, _runner_environment(url)) as runner:
            _wait(lambda: _are_served(names), runner, "runner")
            log.info("Serving %s. Ctrl-C stops it.", ", ".join(names))
            watcher = Watcher(project.root)
            while all(process.poll() is None for process in (*servers, runner)):
                if changed := watcher.poll():
                    try:
                        emit_changes(project, changed)
                    except Interrupted as error:
                        log.warning("%s", error)
                        watcher = Watcher(project.root)
                    else:
                        log.info("Announced %s.", "; ".join(changed.described()))
                time.sleep(WATCH_SECONDS)
    raise Interrupted("Prefect has stopped; its own messages are above. Start serving again.")


@contextmanager
def _server(port: int) -> Iterator[tuple[str, list[Process]]]:
    """Its address, and its process if it is started here."""
    if named := named_server():
        yield named, []
        return
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        fix = "Choose another with --port or, if a Prefect server is there, set PREFECT_API_URL to it."
        raise InputError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}.", fix) from None
    url = f"http://{HOST}:{port}/api"
    arguments = ["-m", "prefect", "--no-prompt", "server", "start", "--host", HOST, "--port", str(port), "--ui"]
    # By default any page that is open in a browser here could call this server, and so run code.
    origins = {"PREFECT_SERVER_CORS_ALLOWED_ORIGINS": f"http://{HOST}:{port},http://localhost:{port}"}
    bypass_proxy()
    with ExitStack() as running:
        with starting() as settings, SyncPrefectClient(url) as client:
            environment = origins | dict(os.environ) | settings | {"PREFECT_API_URL": url}
            server = running.enter_context(child(arguments, environment))
            _wait(lambda: client.api_healthcheck() is None, server, "server")
        log.info("Prefect's UI is at http://%s:%d. For other commands, set PREFECT_API_URL=%s", HOST, port, url)
        yield url, [server]


def _runner_environment(url: str) -> dict[str, str]:
    """Prefect starts each flow run with `python -m`, under which a secrets.py here would hide the standard one."""
    shadowed = any(path.stem in sys.stdlib_module_names for path in Path().glob("*.py"))
    return dict(os.environ) | {"PREFECT_API_URL": url} | ({"PYTHONSAFEPATH": "1"} if shadowed else {})


def _are_served(names: list[str]) -> bool:
    """An event sent before its trigger exists would be lost."""
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        served = [client.read_deployment_by_name(name) for name in names]
        return all(deployment.status == "READY" and not deployment.paused for deployment in served)
    return False


def _wait(ready: Callable[[], bool], process: Process, what: str) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise Interrupted(f"Prefect's {what} did not start; its own messages are above.")
        time.sleep(0.5)
