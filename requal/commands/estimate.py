"""What a run would send, and what it would cost, with nothing sent or written."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from requal.authority.granting import WATCHED_ROLES
from requal.authority.ledger import Ledger
from requal.authority.rubrics import check_rubrics
from requal.config.judges import ColumnJudge
from requal.config.policy import Policy
from requal.grading.grading import Grading
from requal.judges.jobs import Job
from requal.labels.sizing import highest_provable
from requal.measures.stored import measure_store
from requal.monitoring.checks import Checks
from requal.monitoring.sentinel import Sentinel
from requal.pipeline.decide import preview
from requal.pipeline.probe import planned_jobs
from requal.pipeline.rehearsal import rehearsal
from requal.pipeline.unlabelled import unlabelled_shards
from requal.records.base import Record
from requal.records.figures import Figures
from requal.store.workspace import Folder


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


def estimate(project: Folder = ".") -> DryRun:
    """Estimate the next run's calls, tokens and cost, as `requal run --dry-run` does. Nothing is sent.

    It assumes that every judge still to be graded will do well enough to be probed.
    """
    with rehearsal(project) as grading:
        lines = [
            _planned(grading, name, "grade", (job for shard in grading.shards(name) for job in grading.jobs(shard)))
            for name, judge in grading.space.project.judges.items()
            if not isinstance(judge, ColumnJudge)
        ]
        lines += [_planned(grading, name, "probe", jobs) for name, jobs in planned_jobs(grading).items() if jobs]
        lines += [_planned(grading, name, "sentinel", jobs) for name, jobs in _sentinel_jobs(grading) if jobs]
        lines += [
            _planned(grading, shard.judge, "unlabelled", grading.jobs(shard))
            for shard in unlabelled_shards(grading, measure_store(grading).figures, hopeful=True)
        ]
    costs = [line.cost for line in lines]
    cost = None if None in costs else sum(cost or 0 for cost in costs)
    return DryRun(calls=sum(line.calls for line in lines), cost=cost, estimates=lines)


def _sentinel_jobs(grading: Grading) -> Iterator[tuple[str, list[Job]]]:
    """A judge that has yet to grade its labelled items is taken to earn all that those could prove."""
    space, policy = grading.space, grading.space.project.settings.policy
    check_rubrics(space.project, space.lock)
    grading.record()
    ledger, checks, results = Ledger(space), Checks(grading, ""), preview(space, measure_store(grading))
    for judge in space.project.judges:
        sentinel = Sentinel(grading, checks, judge, nightly=False)
        hopeful = [r.criterion for r in results if r.judge == judge and r.ungraded and _could_be_watched(r, policy)]
        yield judge, sentinel.jobs({*sentinel.watched(ledger), *sentinel.qualified(ledger, results), *hopeful})


def _could_be_watched(figures: Figures, policy: Policy) -> bool:
    support = figures.support
    role = highest_provable(policy, support.labelled, None if figures.design == "pairwise" else support.failures)
    return role in WATCHED_ROLES and not support.by_model


def _planned(grading: Grading, judge: str, step: str, jobs: Iterable[Job]) -> Planned:
    return Planned(judge=judge, step=step, **asdict(grading.engine.estimate(judge, jobs)))
