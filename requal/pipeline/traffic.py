"""The traffic step of a nightly run: which new items each judge grades."""

from collections.abc import Iterator

from requal.config.judges import ColumnJudge
from requal.grading.grading import Grading, Shard
from requal.monitoring.traffic import last_write
from requal.store.history import manifests
from requal.store.tables import ITEMS


def traffic_shards(grading: Grading) -> Iterator[Shard]:
    """New is what came since the last night that finished or, before any, since the first run."""
    space, settings, earlier = grading.space, grading.space.project.settings, manifests(grading.space.store)
    nights = [run for run in earlier if run.get("flow") == "nightly" and run["status"] != "incomplete"]
    after = (nights[-1] if nights else earlier[0])["last_part"][ITEMS.name] if earlier else last_write(space)
    space.db.build("monitoring/traffic_sample", after=after, most=settings.traffic_sample, seed=settings.seed)
    for name, judge in space.project.judges.items():
        if not isinstance(judge, ColumnJudge):
            yield from grading.sharded(name, space.db.table("monitoring/traffic_pending", judge=name))
