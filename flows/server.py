"""A Prefect server to run flows on: the user's own if they have one, else a temporary one."""

import atexit
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from requal.errors import InputError, Interrupted

START_SECONDS = 120
HISTORY_SECONDS = 10

# A temporary server outlives a killed parent. This stops it as soon as the parent's end of a pipe closes.
WATCHDOG = "import os, signal, sys; signal.signal(2, signal.SIG_IGN); sys.stdin.read() or os.kill(int(sys.argv[1]), 15)"

log = logging.getLogger("requal")


@contextmanager
def prefect_server(*, temporary: bool = True) -> Iterator[None]:
    # Prefect's log still goes to the server. The terminal gets requal's own lines, and no traceback.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    from prefect.client.orchestration import get_client
    from prefect.settings import PREFECT_API_URL, temporary_settings

    if PREFECT_API_URL.value():
        with get_client(sync_client=True) as client:
            if client.api_healthcheck():
                raise Interrupted("The Prefect server at PREFECT_API_URL does not answer. Start it, or unset that.")
        yield
        return
    if not temporary:
        raise InputError("no Prefect server is named.", "Set PREFECT_API_URL to the one that has the deployments.")
    with temporary_settings({PREFECT_API_URL: _temporary_server()}):
        try:
            yield
        finally:
            _await_history()


@cache
def _temporary_server() -> str:
    """Started once for the process, as it takes seconds."""
    log.info("Starting a temporary Prefect server. With PREFECT_API_URL set to a running one, runs start sooner.")
    os.environ.setdefault("PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE", "100")
    # Whole seconds only: Prefect rounds this down, and at 0 the idle server spins a core.
    os.environ.setdefault("PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL", "1")
    from prefect.server.api.server import SubprocessASGIServer

    class Watched(SubprocessASGIServer):
        def _run_uvicorn_command(self) -> "subprocess.Popen[bytes]":
            process = super()._run_uvicorn_command()
            watchdog = subprocess.Popen([sys.executable, "-Sc", WATCHDOG, str(process.pid)], stdin=subprocess.PIPE)
            atexit.register(watchdog.communicate, b"done")
            return process

    server = Watched()
    server.start(timeout=START_SECONDS)
    return server.api_url


def _await_history() -> None:
    """The server records tasks in the background, and would lose the last ones if stopped at once."""
    from prefect.client.orchestration import get_client
    from prefect.events.worker import EventsWorker
    from prefect.exceptions import ObjectNotFound

    from requal.tasks.step import last_started

    if not last_started:
        return
    EventsWorker.instance().wait_until_empty()
    last, deadline = last_started.pop(), time.monotonic() + HISTORY_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            with suppress(ObjectNotFound):
                if (state := client.read_task_run(last).state) and state.is_final():
                    return
            time.sleep(0.1)
