"""One run of the pipeline: what its steps share and hand on."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from pathlib import Path
from typing import Literal

from requal.authority.rubrics import check_rubrics
from requal.errors import Interrupted
from requal.grading.grading import Grading
from requal.judges.engine import Engine
from requal.labels.assignment import WrittenPacket
from requal.pipeline.inputs import Inputs
from requal.probes.catalogue import catalogue
from requal.records.decisions import ProbeResult, Result
from requal.records.figures import Metrics
from requal.records.monitoring import Alert, CheckResult
from requal.store.workspace import Folder, Workspace

log = logging.getLogger("requal")
_open: ContextVar["Run | None"] = ContextVar("run", default=None)


class Run:
    def __init__(self, inputs: Inputs, grading: Grading) -> None:
        self.space, self.inputs, self.grading = inputs.space, inputs, grading
        self.project = self.space.project
        number = len(self.space.store.manifests()) + 1
        self.id = f"{number:05d}-{self.space.now:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:4]}"
        self.steps: dict[str, Literal["ran", "unchanged"]] = {}
        self.stops: dict[str, str] = {}
        """Why a judge could not finish, by judge."""
        self.packets: list[WrittenPacket] = []
        self.metrics = Metrics(rows=0)
        self.probes: list[ProbeResult] = []
        self.results: list[Result] = []
        self.flow: Literal["requalify", "nightly", "ladder_change"] = "requalify"
        self.checks: list[CheckResult] = []
        self.alerts: list[Alert] = []
        self.old_labels: dict[str, str] = {}
        """The criteria whose labels are too old to renew a grant, each with the words for it."""
        self.new_systems: list[str] = []

    @contextmanager
    def step(self, name: str, *, always: bool = False) -> Iterator[None]:
        """Note whether the step found work to do."""
        before = self.space.writes
        yield
        worked = always or self.space.writes > before or self.steps.get(name) == "ran"
        self.steps[name] = "ran" if worked else "unchanged"

    @contextmanager
    def calling(self, judge: str) -> Iterator[None]:
        """An outage or a spent budget stops this judge, and leaves the run to finish as incomplete."""
        try:
            yield
        except Interrupted as stop:
            self.stops[judge] = str(stop)
            log.warning("%s stopped: %s", judge, stop)


@contextmanager
def open_run(folder: Folder, now: datetime | None = None, *, scratch: bool = False) -> Iterator[Run]:
    """Check the config and every input, then hold the project's lock.

    It is re-entrant, so that a command can find bad input before it spends seconds on starting Prefect.
    """
    if (run := _open.get()) and run.project.root == Path(folder).resolve():
        yield run
        return
    with Workspace(folder, now, scratch=scratch) as space:
        check_rubrics(space.project, space.lock)
        check_judges(space)
        catalogue(space.project)
        inputs = Inputs(space)
        with inputs.checked(), Grading(space, inputs.items) as grading:
            token = _open.set(run := Run(inputs, grading))
            try:
                yield run
            finally:
                _open.reset(token)


def check_judges(space: Workspace) -> None:
    with Engine(space.project, space.lock, now=space.now) as engine:
        for name in space.project.judges:
            engine.check(name, keys=False)
