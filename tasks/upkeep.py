"""The steps that only the nightly, ladder-change and backfill flows take."""

from datetime import date

from requal.grading.grading import Shard
from requal.labels.rounds import label_packets
from requal.monitoring.backfill import Backfill, history_shards, summary, within_calls
from requal.monitoring.new_items import draw_more, traffic_shards
from requal.pipeline.run import Run
from requal.tasks.grade import grade_shards
from requal.tasks.step import step


def grade_traffic(run: Run) -> None:
    for shards in traffic_shards(run):
        grade_shards(run, shards)


def grade_in_shadow(run: Run, judges: list[str]) -> None:
    """A new version also grades the latest items that the old one did, so that the bridge covers traffic too."""
    for judge in judges:
        grade_shards(run, history_shards(run.grading, judge, most=run.project.settings.traffic_sample))


@step
def regrade_shard(run: Run, shard: Shard, max_calls: int | None) -> None:
    with run.calling(shard.judge):
        run.grading.grade_jobs(shard.judge, within_calls(run.grading, shard, max_calls))


@step
def bridge(run: Run, owed: dict[str, int], since: date | None, until: date | None) -> Backfill:
    return summary(run, owed, since, until)


@step
def top_up(run: Run) -> None:
    with run.step("sample"):
        if draw_more(run):
            run.packets = label_packets(run.space)
