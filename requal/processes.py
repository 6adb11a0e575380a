"""Child processes that end with their parent, however it ends."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO

Process = subprocess.Popen[bytes]
Stream = int | IO[bytes]

# Once the parent's end of its pipe closes, this asks the child to stop, and then ends all that the child started.
WATCHDOG = """
import contextlib, os, signal, sys, time
child = int(sys.argv[1])
if not sys.stdin.read():
    with contextlib.suppress(OSError):
        os.kill(child, signal.SIGTERM)
        for _ in range(10 * int(sys.argv[2]) if os.name == "posix" else 0):
            time.sleep(0.1)
            os.kill(child, 0)
with contextlib.suppress(OSError, AttributeError):
    os.killpg(child, signal.SIGKILL)
"""
STOP_SECONDS = 20


@contextmanager
def child(
    arguments: list[str], environment: Mapping[str, str], *, stdout: Stream = 2, stderr: Stream = 2
) -> Iterator[Process]:
    """Python with these arguments. It is out of reach of Ctrl-C, so that children stop in the order chosen here."""
    # Without -P, a secrets.py in the current folder would stand in for the standard library's.
    command = [sys.executable, "-P", *arguments]
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, start_new_session=True
    ) as process:
        watching = [sys.executable, "-ISc", WATCHDOG, str(process.pid), str(STOP_SECONDS)]
        with subprocess.Popen(watching, stdin=subprocess.PIPE, start_new_session=True) as watchdog:
            try:
                yield process
            finally:
                assert watchdog.stdin is not None
                if process.returncode is not None:  # Its number may be another process's by now.
                    watchdog.stdin.write(b"ended")
                watchdog.stdin.close()
                process.wait()
