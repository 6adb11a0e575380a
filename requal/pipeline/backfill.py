"""The backfill steps: regrading history under the present judge versions. The old judgments stay."""

from collections.abc import Iterator
from datetime import date

import pyarrow as pa

from requal.config.judges import ColumnJudge
from requal.config.project import Project
from requal.errors import InputError
from requal.grading.grading import Grading, Shard
from requal.grading.stops import Stops, catching_stop
from requal.judges.jobs import Job
from requal.monitoring.bridge import bridges
from requal.records.monitoring import Backfill, PrivateDetail, Regraded
from requal.wording import counted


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


def regrade_shard(grading: Grading, shard: Shard, max_calls: int | None) -> Stops:
    with catching_stop(shard.judge) as stopped:
        grading.grade_jobs(shard.judge, _within_calls(grading, shard, max_calls))
    return stopped


def _within_calls(grading: Grading, shard: Shard, max_calls: int | None) -> list[Job]:
    """The shard's first jobs, as many as the calls that are left can pay for."""
    jobs = list(grading.jobs(shard))
    if max_calls is None:
        return jobs
    left = max_calls - grading.calls.made
    for taken, job in enumerate(jobs):
        if (left := left - grading.engine.estimate(shard.judge, [job]).calls) < 0:
            return jobs[:taken]
    return jobs


def bridge(grading: Grading, owed: dict[str, int], stops: Stops, since: date | None, until: date | None) -> Backfill:
    """What was regraded, beside the old verdicts. `owed` is how many items each judge had to regrade at the start."""
    left = {judge: len(_pending(grading, judge, since, until, None)) for judge, items in owed.items() if items}
    regraded = [Regraded(judge=judge, items=owed[judge] - n, remaining=n) for judge, n in left.items()]
    stale = grading.space.db.first("labels/label_overview")["n_stale"]
    return Backfill(
        status="incomplete" if stops or any(left.values()) else "complete",
        calls=grading.calls,
        regraded=regraded,
        bridges=[study for study in bridges(grading) if study.judge in owed],
        stale_labels=stale,
        next_steps=list(_next_steps(stops, sum(left.values()), stale)),
        private_details=[
            PrivateDetail(judge=judge, text=stop.private) for judge, stop in stops.items() if stop.private
        ],
    )


def _pending(grading: Grading, judge: str, since: date | None, until: date | None, most: int | None) -> pa.Table:
    return grading.space.db.table("monitoring/history_pending", judge=judge, since=since, until=until, most=most)


def _next_steps(stops: Stops, left: int, stale: int) -> Iterator[str]:
    for judge, stop in stops.items():
        yield f"{judge} could not finish. {stop.public}"
    if left:
        yield f'run the same "requal backfill" again for the {counted(left, "item")} left.'
    if stale:
        yield f'label again what has gone stale ({counted(stale, "label")}), or set "labels_from" if they still hold.'
    yield '"requal run" qualifies what has changed. A backfill grants nothing.'
