from collections.abc import Collection, Iterable

from requal.grading.grading import Grading, Shard
from requal.grading.stops import Stops
from requal.pipeline import backfill as pipeline
from requal.tasks.step import step

bridge = step(pipeline.bridge)


def regrade(grading: Grading, shards: Iterable[Shard], skipped: Collection[str], max_calls: int | None) -> Stops:
    stops: Stops = {}
    for shard in shards:
        if shard.judge not in (*skipped, *stops):
            stops |= step(pipeline.regrade_shard, f"regrade-{shard.name}")(grading, shard, max_calls)
    return stops
