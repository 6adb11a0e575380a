"""Running jobs side by side in child processes, as Python reads JSON on one core only.

The children are started as this module, so that a caller's own script is not run again in them.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from requal.errors import InputError, Interrupted
from requal.processes import child

Produced = TypeVar("Produced")
_MOST = 4


def available() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST)


def results_of(jobs: Sequence[Callable[[], Produced]], folder: Path) -> list[Produced]:
    """A single job runs here. `folder` is private, and holds the jobs and their results on the way."""
    if len(jobs) == 1:
        return [jobs[0]()]
    files = [folder / f"job-{i}" for i in range(len(jobs))]
    with ExitStack() as stack:
        children = []
        for job, file in zip(jobs, files, strict=True):
            file.write_bytes(pickle.dumps(job))
            children.append(stack.enter_context(child(["-m", __name__, str(file)], os.environ, stderr=subprocess.PIPE)))
        for worker in children:
            complaint = worker.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
            if status := worker.returncode:
                raise Interrupted(f"reading the traces stopped, with status {status}.\nRun again.", complaint)
    return [_result(file) for file in files]


def _result(file: Path) -> Produced:  # type: ignore[type-var]
    with file.open("rb") as stream:
        result, fault = pickle.load(stream)
    if fault:
        raise InputError(**fault)
    return result  # type: ignore[no-any-return]


def _work(file: Path) -> None:
    gc.disable()  # parsed JSON has no cycles, and looking for them among millions of objects is slow
    outcome: tuple[object, dict[str, object] | None]
    try:
        outcome = (pickle.loads(file.read_bytes())(), None)
    except InputError as error:
        outcome = (None, {name: getattr(error, name) for name in ("cause", "fix", "file", "row", "line")})
    with file.open("wb") as stream:
        pickle.dump(outcome, stream, pickle.HIGHEST_PROTOCOL)


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
