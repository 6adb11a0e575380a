"""The Prefect servers that requal starts itself. As a program, it is the temporary one."""

import atexit
import gc
import http.client
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from requal.errors import Interrupted, quoted
from requal.processes import child

HOST = "127.0.0.1"
START_SECONDS = 120

TEMPORARY = {
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",  # only the UI's forms need the types
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": "none",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    # Whole seconds only: Prefect rounds this down, and at 0 the idle server spins a core.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
}


def database_folder() -> Path:
    """Apart from the user's own database: a server migrates the one it is given, past what an older Prefect reads."""
    from prefect.settings import get_current_settings

    return get_current_settings().home.absolute() / "requal"


@contextmanager
def starting() -> Iterator[dict[str, str]]:
    """The settings for a server on requal's database. Servers start in turn, since each may migrate it."""
    folder = database_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / "starting.lock"):
        yield {
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{folder / 'prefect.db'}",
            "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "true",
            "PREFECT_SERVER_MEMO_STORE_PATH": str(folder / "memo_store.toml"),
        }


@cache
def temporary_server() -> str:
    """Its address. It is started once for the process, as that takes seconds, and ends with the process."""
    with ExitStack() as running, starting() as settings:
        output = running.enter_context(tempfile.TemporaryFile())
        environment = os.environ | TEMPORARY | settings
        server = running.enter_context(child(["-m", __name__], environment, stdout=subprocess.PIPE, stderr=output))
        assert server.stdout is not None
        port = int(server.stdout.readline() or 0)
        if not (port and _answers(port)):
            output.seek(0)
            lines = [line for line in output.read().decode(errors="replace").splitlines() if "Error" in line]
            raise Interrupted(
                "The temporary Prefect server did not start.",
                "".join(f"It said {quoted(line, 300)}.\n" for line in lines[-1:])
                + f"Run again, and if it fails again move {database_folder()} away, which holds its database.",
            )
        atexit.register(running.pop_all().close)
    return f"http://{HOST}:{port}/api"


def _answers(port: int) -> bool:
    """The port listens from the first moment, so one request waits until the server is ready, or has died."""
    connection = http.client.HTTPConnection(HOST, port, timeout=START_SECONDS)
    with suppress(OSError, http.client.HTTPException), ExitStack() as closing:
        closing.callback(connection.close)
        connection.request("GET", "/api/health")
        return connection.getresponse().status == http.HTTPStatus.OK
    return False


def _serve() -> None:
    listener = socket.create_server((HOST, 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    print(listener.getsockname()[1], flush=True)
    os.dup2(2, 1)  # nobody reads the pipe after that line
    gc.set_threshold(100_000)
    import uvicorn
    from prefect.server.api.server import create_app

    config = uvicorn.Config(create_app(ephemeral=True), log_level="error", lifespan="on", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    _serve()
