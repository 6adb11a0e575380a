"""Opening a project for one run of the pipeline."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from requal.authority.rubrics import check_rubrics
from requal.grading.grading import Grading
from requal.judges.engine import Engine
from requal.pipeline.inputs import Inputs
from requal.probes.catalogue import catalogue
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder, Workspace


@dataclass(frozen=True)
class Run:
    """What a flow holds open. It hands each step the part that the step needs."""

    id: str
    space: Workspace
    inputs: Inputs
    grading: Grading


_open: ContextVar[Run | None] = ContextVar("run", default=None)


@contextmanager
def open_run(folder: Folder, now: datetime | None = None) -> Iterator[Run]:
    """Check the config and every input, then hold the project's lock.

    It is re-entrant, so that a command can find bad input before it spends seconds on starting Prefect.
    """
    if (run := _open.get()) and run.space.project.root == Path(folder).resolve():
        yield run
        return
    with synced_workspace(folder, now) as space:
        space.require_ledger()
        check_rubrics(space.project, space.lock)
        _check_judges(space)
        catalogue(space.project)
        inputs = Inputs(space)
        with inputs.checked(), Grading(space, inputs.items) as grading:
            space.require_ledger()  # The lock was read again, after any wait.
            name = f"{space.store.next_run_number(space.db):05d}-{space.now:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:4]}"
            token = _open.set(run := Run(name, space, inputs, grading))
            try:
                yield run
            finally:
                _open.reset(token)


def _check_judges(space: Workspace) -> None:
    with Engine(space.project, space.lock, now=space.now) as engine:
        for name in space.project.judges:
            engine.check(name, keys=False)
