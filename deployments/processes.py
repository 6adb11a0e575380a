"""Child processes that end with their parent, however it ends."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

# Once the parent's end of its pipe closes, this asks the child to stop, and then ends all that the child started.
WATCHDOG = """
import contextlib, os, signal, sys, time
child = int(sys.argv[1])
sys.stdin.read()
with contextlib.suppress(ProcessLookupError):
    os.kill(child, signal.SIGTERM)
    for _ in range(10 * int(sys.argv[2])):
        time.sleep(0.1)
        os.kill(child, 0)
with contextlib.suppress(ProcessLookupError):
    os.killpg(child, signal.SIGKILL)
"""
STOP_SECONDS = 20


@contextmanager
def child(arguments: list[str], environment: Mapping[str, str]) -> Iterator["subprocess.Popen[bytes]"]:
    """Python with these arguments. It is out of reach of Ctrl-C, so that children stop in the order chosen here."""
    process = subprocess.Popen(
        [sys.executable, *arguments], env=environment, stdin=subprocess.DEVNULL, stdout=2, start_new_session=True
    )
    watching = [sys.executable, "-Sc", WATCHDOG, str(process.pid), str(STOP_SECONDS)]
    with subprocess.Popen(watching, stdin=subprocess.PIPE, start_new_session=True) as watchdog:
        try:
            yield process
        finally:
            assert watchdog.stdin is not None
            watchdog.stdin.close()
            process.wait()
