"""A Prefect server to run flows on: the user's own if they have one, else a temporary one."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from requal.errors import InputError, Interrupted
from requal.flows.own_server import HOST, temporary_server
from requal.grading.progress import log as progress
from requal.tasks.failures import restoring_detail

ANSWER_SECONDS = 10
HISTORY_SECONDS = 10


@contextmanager
def prefect_server(*, temporary: bool = True) -> Iterator[None]:
    """Prefect's clients in the block reach a server that has been seen to take their requests."""
    # Prefect's log still goes to the server. The terminal gets requal's own lines, and no traceback.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    progress.debug("loading Prefect")
    if url := named_server():
        with connected(url):
            yield
        return
    if not temporary:
        raise InputError("no Prefect server is named.", "Set PREFECT_API_URL to the one that has the deployments.")
    progress.info("starting a temporary Prefect server")
    with connected(temporary_server()):
        try:
            yield
        finally:
            _await_history()


def named_server() -> str | None:
    try:
        from prefect.settings import get_current_settings

        return get_current_settings().api.url
    except ValueError as error:  # Its message could quote a key.
        cause = f"Prefect cannot read its settings ({type(error).__name__})."
        raise InputError(cause, 'Run "prefect config view" to see which is at fault.') from None


@contextmanager
def connected(url: str) -> Iterator[None]:
    """Use the server at `url`. Its faults, at the start or later, become one message."""
    import httpx
    from prefect.settings import PREFECT_API_URL, temporary_settings

    with temporary_settings({PREFECT_API_URL: url}):
        _check(url)
        try:
            with restoring_detail():
                yield
        except httpx.HTTPError as error:
            raise _fault(error) from None


def bypass_proxy(host: str = HOST) -> None:
    """Keep requests to this machine from a proxy, which could not pass them on. Child processes inherit it."""
    listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if listed != "*" and host not in listed.split(","):
        os.environ.update(dict.fromkeys(("no_proxy", "NO_PROXY"), f"{listed},{host}".lstrip(",")))


def _check(url: str) -> None:
    """It reads a flow, since /health answers without the password."""
    from prefect.client.orchestration import get_client
    from prefect.settings import PREFECT_API_REQUEST_TIMEOUT, PREFECT_CLIENT_MAX_RETRIES, temporary_settings

    try:
        if (host := urlsplit(url).hostname) in (HOST, "localhost"):
            bypass_proxy(host)
        # Prefect's own limits would wait for minutes.
        with (
            temporary_settings({PREFECT_API_REQUEST_TIMEOUT: ANSWER_SECONDS, PREFECT_CLIENT_MAX_RETRIES: 1}),
            get_client(sync_client=True) as client,
        ):
            client.read_flows(limit=1)
            client.raise_for_api_version_mismatch()
    except Exception as error:  # From any of the network's layers, or from reading an answer that is not Prefect's.
        raise _fault(error) from None


def _fault(error: Exception) -> InputError | Interrupted:
    """Neither the address nor the error's own text is shown, as both can hold a password."""
    import httpx

    status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else 0
    if status in (401, 403):
        fix = "Set PREFECT_API_AUTH_STRING to its user:password, or PREFECT_API_KEY for Prefect Cloud."
        return InputError(f"the Prefect server refused the credentials (HTTP {status}).", fix)
    how = f"HTTP {status}" if status else type(error).__name__
    if status in (404, 405) or isinstance(error, ValueError | RuntimeError | httpx.UnsupportedProtocol):
        fix = "Set it, or the one in your Prefect profile, to an address such as http://127.0.0.1:4200/api."
        return InputError(f"PREFECT_API_URL does not lead to a Prefect 3 server ({how}).", fix)
    fix = "Start it and run again, or set PREFECT_API_URL to nothing to do without it."
    return Interrupted(f"The Prefect server does not answer ({how}).\n{fix}")


def _await_history() -> None:
    """The server records tasks in the background, and would lose the last ones if stopped at once."""
    from prefect.client.orchestration import get_client
    from prefect.exceptions import ObjectNotFound

    from requal.tasks.step import last_started

    if not last_started:
        return
    last, deadline = last_started.pop(), time.monotonic() + HISTORY_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            with suppress(ObjectNotFound):
                if (state := client.read_task_run(last).state) and state.is_final():
                    return
            time.sleep(0.1)
