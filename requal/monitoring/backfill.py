"""Regrading history under the present judge versions. The old judgments stay, under their own versions."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

import pyarrow as pa

from requal.config.judges import ColumnJudge
from requal.config.project import Project
from requal.errors import InputError
from requal.grading.grading import Grading, Shard
from requal.judges.jobs import Job
from requal.monitoring.bridge import bridges
from requal.pipeline.run import Run
from requal.records.base import Calls, Record
from requal.records.monitoring import Bridge
from requal.wording import counted


class Regraded(Record):
    judge: str
    items: int
    remaining: int


class Backfill(Record):
    status: Literal["complete", "incomplete"]
    calls: Calls
    regraded: list[Regraded]
    bridges: list[Bridge]
    stale_labels: int
    next_steps: list[str]


def check_request(
    project: Project, since: date | None, until: date | None, judge: str | None, max_calls: int | None
) -> None:
    if judge:
        project.judge(judge)
    if since and until and since > until:
        raise InputError(f"the range starts on {since}, after it ends on {until}.", "Swap --since and --until.")
    if max_calls is not None and max_calls < 0:
        raise InputError("the most calls cannot be negative.", "Give 0 or more.")


def history_shards(
    grading: Grading, judge: str, since: date | None = None, until: date | None = None, most: int | None = None
) -> list[Shard]:
    if isinstance(grading.space.project.judge(judge), ColumnJudge):
        return []
    return grading.sharded(judge, _pending(grading, judge, since, until, most))


def within_calls(grading: Grading, shard: Shard, max_calls: int | None) -> list[Job]:
    """The shard's first jobs, as many as the calls that are left can pay for."""
    jobs = list(grading.jobs(shard))
    if max_calls is None:
        return jobs
    left = max_calls - grading.calls.made
    for taken, job in enumerate(jobs):
        if (left := left - grading.engine.estimate(shard.judge, [job]).calls) < 0:
            return jobs[:taken]
    return jobs


def summary(run: Run, owed: dict[str, int], since: date | None, until: date | None) -> Backfill:
    """`owed` is how many items each judge had to regrade at the start."""
    left = {judge: len(_pending(run.grading, judge, since, until, None)) for judge, items in owed.items() if items}
    regraded = [Regraded(judge=judge, items=owed[judge] - n, remaining=n) for judge, n in left.items()]
    stale = run.space.db.first("labels/overview")["n_stale"]
    return Backfill(
        status="incomplete" if run.stops or any(left.values()) else "complete",
        calls=run.grading.calls,
        regraded=regraded,
        bridges=[found for found in bridges(run.grading) if found.judge in owed],
        stale_labels=stale,
        next_steps=list(_next_steps(run, sum(left.values()), stale)),
    )


def _pending(grading: Grading, judge: str, since: date | None, until: date | None, most: int | None) -> pa.Table:
    return grading.space.db.table("upkeep/history_pending", judge=judge, since=since, until=until, most=most)


def _next_steps(run: Run, left: int, stale: int) -> Iterator[str]:
    for judge, reason in run.stops.items():
        yield f"{judge} could not finish. {reason}"
    if left:
        yield f'run the same "requal backfill" again for the {counted(left, "item")} left.'
    if stale:
        yield f'label again what has gone stale ({counted(stale, "label")}), or set "labels_from" if they still hold.'
    yield '"requal run" qualifies what has changed. A backfill grants nothing.'
