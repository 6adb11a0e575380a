"""What a run would send, and what it would cost, with nothing sent or written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from requal.authority.ledger import Ledger
from requal.authority.rubrics import check_rubrics
from requal.authority.stored import decide_store
from requal.config.judges import ColumnJudge
from requal.errors import InputError, quoted
from requal.grading.freezing import freeze
from requal.grading.grading import Grading
from requal.inputs import Inputs
from requal.judges.jobs import Job
from requal.measures.figures import Record
from requal.measures.stored import measure_store
from requal.probes.step import planned_jobs
from requal.upkeep.checks import Checks
from requal.upkeep.sentinel import Sentinel
from requal.workspace import Folder, Workspace


class Planned(Record):
    judge: str
    step: str
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class DryRun(Record):
    calls: int
    cost: float | None
    """None if a judge with calls to make has no price."""
    estimates: list[Planned]


class Requests(Record):
    id: str
    system: str | None
    requests: list[dict[str, Any]]


def estimate(project: Folder = ".") -> DryRun:
    """The calls, tokens and cost of the next run, were every judge still to be graded to earn its probes."""
    with _rehearsal(project) as grading:
        lines = [
            _planned(grading, name, "grade", (job for shard in grading.shards(name) for job in grading.jobs(shard)))
            for name, judge in grading.space.project.judges.items()
            if not isinstance(judge, ColumnJudge)
        ]
        lines += [_planned(grading, name, "probe", jobs) for name, jobs in planned_jobs(grading).items() if jobs]
        lines += [_planned(grading, name, "sentinel", jobs) for name, jobs in _sentinel_jobs(grading) if jobs]
    costs = [line.cost for line in lines]
    cost = None if None in costs else sum(cost or 0 for cost in costs)
    return DryRun(calls=sum(line.calls for line in lines), cost=cost, estimates=lines)


def requests(project: Folder = ".", *, judge: str, id: str | None = None, system: str | None = None) -> Requests:
    """The exact requests that a judge would get for one item, without their keys."""
    with _rehearsal(project) as grading:
        space = grading.space
        criteria = space.project.criteria_of(space.project.judge(judge))
        item = space.db.first("items/by_id", id=id, system=system)
        if not item:
            raise InputError(
                f"no item outside the acceptance split has the id {quoted(id)}.", "Check --id and --system."
            )
        job = Job(
            item["revision"],
            space.contents([item["revision"]])[item["revision"]],
            criteria,
            high_risk=item["high_risk"],
        )
        return Requests(id=item["id"], system=item["system"], requests=grading.engine.requests(judge, job))


@contextmanager
def _rehearsal(project: Folder) -> Iterator[Grading]:
    with Workspace(project, scratch=True) as space:
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            freeze(grading)
            yield grading


def _sentinel_jobs(grading: Grading) -> Iterator[tuple[str, list[Job]]]:
    """A judge that has yet to grade its labelled items is taken to earn a grant."""
    space = grading.space
    check_rubrics(space.project, space.lock)
    grading.record()
    ledger, checks, results = Ledger(space), Checks(grading, ""), decide_store(space, measure_store(grading), [], None)
    least = space.project.settings.policy.diagnostic.labels or 1
    for judge in space.project.judges:
        sentinel = Sentinel(grading, checks, judge, nightly=False)
        hopeful = [r.criterion for r in results if r.judge == judge and r.ungraded and r.support.labelled >= least]
        yield judge, sentinel.jobs({*sentinel.watched(ledger), *sentinel.qualified(ledger, results), *hopeful})


def _planned(grading: Grading, judge: str, step: str, jobs: Iterable[Job]) -> Planned:
    return Planned(judge=judge, step=step, **asdict(grading.engine.estimate(judge, jobs)))
