"""`requal serve`: a Prefect server unless there is one, a runner for the three deployments, and the watcher."""

import logging
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from prefect.client.orchestration import get_client
from prefect.exceptions import ObjectNotFound
from prefect.settings import PREFECT_API_URL, temporary_settings

from requal.config.project import Project
from requal.deployments.definitions import deployments
from requal.deployments.processes import child
from requal.deployments.watcher import Watcher
from requal.errors import InputError, Interrupted
from requal.flows.server import START_SECONDS, prefect_server
from requal.tasks.events import emit_changes

HOST = "127.0.0.1"
WATCH_SECONDS = 2

log = logging.getLogger("requal")


def serve(project: Project, port: int) -> None:
    environment = dict(os.environ)
    names = [f"{deployment.flow_name}/{deployment.name}" for deployment in deployments(project)]
    with _server(port, environment) as servers:
        url = PREFECT_API_URL.value()
        arguments = ["-P", "-m", "requal.deployments.definitions", str(project.root)]
        with child(arguments, environment | {"PREFECT_API_URL": url}) as runner:
            _wait(lambda: _are_served(names), runner, "runner")
            log.info("Serving %s. Ctrl-C stops it.", ", ".join(names))
            watcher = Watcher(project.root)
            while all(process.poll() is None for process in (*servers, runner)):
                if found := watcher.poll():
                    try:
                        emit_changes(project, found)
                    except Interrupted as error:
                        log.warning("%s", error)
                        watcher = Watcher(project.root)
                    else:
                        log.info("Announced %s.", "; ".join(found.described()))
                time.sleep(WATCH_SECONDS)
    raise Interrupted("Prefect has stopped; its own messages are above. Start serving again.")


@contextmanager
def _server(port: int, environment: dict[str, str]) -> Iterator[list["subprocess.Popen[bytes]"]]:
    if PREFECT_API_URL.value():
        with prefect_server():
            yield []
        return
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        fix = "Choose another with --port or, if a Prefect server is there, set PREFECT_API_URL to it."
        raise InputError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}.", fix) from None
    url = f"http://{HOST}:{port}/api"
    arguments = ["-P", "-m", "prefect", "--no-prompt", "server", "start", "--host", HOST, "--port", str(port), "--ui"]
    # By default any page that is open in a browser here could call this server, and so run code.
    origins = {"PREFECT_SERVER_CORS_ALLOWED_ORIGINS": f"http://{HOST}:{port},http://localhost:{port}"}
    with (
        child(arguments, origins | environment | {"PREFECT_API_URL": url}) as server,
        temporary_settings({PREFECT_API_URL: url}),
    ):
        with get_client(sync_client=True) as client:
            _wait(lambda: client.api_healthcheck() is None, server, "server")
        log.info("Prefect's UI is at http://%s:%d. For other commands, set PREFECT_API_URL=%s", HOST, port, url)
        yield [server]


def _are_served(names: list[str]) -> bool:
    """An event sent before its trigger exists would be lost."""
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        found = [client.read_deployment_by_name(name) for name in names]
        return all(deployment.status == "READY" and not deployment.paused for deployment in found)
    return False


def _wait(ready: Callable[[], bool], process: "subprocess.Popen[bytes]", what: str) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise Interrupted(f"Prefect's {what} did not start; its own messages are above.")
        time.sleep(0.5)
