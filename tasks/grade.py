from collections.abc import Collection, Iterable

from requal.grading.grading import Grading, Shard
from requal.grading.stops import Stops
from requal.pipeline import grade as pipeline
from requal.tasks.step import in_flow_run, step


def prepare_judges(grading: Grading) -> Stops:
    if in_flow_run():
        from requal.tasks.workers import Workers

        grading.use_workers(Workers(grading.cleanup))
    return step(pipeline.prepare_judges)(grading)


def grade(grading: Grading, skipped: Collection[str], *, retry_errors: bool = False) -> Stops:
    """Every judge, on the labelled items that it has yet to grade."""
    judges = grading.space.project.judges
    shards = (shard for judge in judges for shard in grading.shards(judge, retry_errors=retry_errors))
    return grade_shards(grading, shards, skipped)


def grade_shards(grading: Grading, shards: Iterable[Shard], skipped: Collection[str]) -> Stops:
    """A task for each judge and shard. One for each call would cost more than the call."""
    stops: Stops = {}
    for shard in shards:
        if shard.judge not in (*skipped, *stops):
            stops |= step(pipeline.grade_shard, f"grade-{shard.name}")(grading, shard)
    return stops
