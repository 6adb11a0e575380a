"""One judge on one criterion: the calls that its probes need, and the answers that the store holds."""

from collections.abc import Callable, Iterable
from typing import Any

from requal.config.judges import Judge
from requal.config.rubric import Criterion
from requal.errors import Interrupted
from requal.grading.grading import Grading
from requal.judges.jobs import Job
from requal.probes.shape import Case
from requal.scale import Scale
from requal.wording import counted

Send = Callable[[list[Job]], object]
"""What becomes of the jobs that have no stored answer: they are graded, priced or left."""


class ProbeGrader:
    """Grades until an outage or the budget stops it. After that, probes report what they have."""

    def __init__(self, grading: Grading, judge: str) -> None:
        self._grading, self._judge = grading, judge
        self.stop: Interrupted | None = None

    def __call__(self, jobs: list[Job]) -> None:
        if self.stop:
            return
        self._grading.progress.expect(f"{self._judge}'s probes", len(jobs))
        try:
            judgments = self._grading.grade_jobs(self._judge, jobs)
        except Interrupted as stop:
            self.stop = stop
        else:
            if lost := sum(judgment.error_cause == "transport" for judgment in judgments):
                self.stop = Interrupted(f"{counted(lost, 'probe call')} did not get through.")


class Bench:
    """Keeps the tables `probe_levels` and `probe_answers` defined, so only one is in use at a time."""

    def __init__(
        self, grading: Grading, judge: Judge, criterion: Criterion, send: Send | None, *, retry_errors: bool = False
    ) -> None:
        self.grading, self.judge, self.criterion = grading, judge, criterion
        self.space, self.db, self.project = grading.space, grading.space.db, grading.space.project
        self.scope = {"judge": judge.name, "criterion": criterion.id}
        self._send, self._rereading = send, grading.rereading(judge.name)
        self.db.supply("probe_levels", _levels(criterion.scale))
        self._read()
        self._asked = {key for key, verdict in self.answers.items() if not (retry_errors and verdict == "error")}

    def ask(self, jobs: Iterable[Job]) -> None:
        """Send those that have no answer yet, each once."""
        keyed = {(job.revision, job.variant, job.trial): job for job in jobs}
        owed = self._rereading.jobs(list(keyed.values()))
        new = [job for key, job in keyed.items() if key not in self._asked or job in owed]
        self._asked.update(keyed)
        if new and self._send:
            self._send(new)
        if (new and self._send) or self._rereading.has_changed:
            self._read()

    def _read(self) -> None:
        self.db.build("probes/probe_answers", **self.scope)
        rows = self.db.rows("probes/answered")
        self.answers: dict[tuple[str, str, int], str] = {
            (row["revision"], row["variant"], row["trial"]): row["verdict"] for row in rows
        }
        self.errors: dict[tuple[str, str], str] = {
            (row["revision"], row["variant"]): row["error"] for row in rows if row["error"]
        }


def job_for(case: Case, variant: str, trial: int = 0) -> Job:
    criteria = case.asked or (case.criterion,)
    return Job(case.revision, case.content, criteria, variant, trial, case.order, case.high_risk)


def _levels(scale: Scale) -> Iterable[dict[str, Any]]:
    """Each outcome's place on the scale, from 0 to 1. A preference has none."""
    for place, outcome in enumerate(scale.outcomes):
        decided, passes = outcome in scale.decisions, scale.passes(outcome)
        level = None if passes is None else place / (len(scale.decisions) - 1)
        yield {"outcome": outcome, "level": level, "passes": passes, "decided": decided}
