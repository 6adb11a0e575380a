"""The grade step: fix each judge's version, then have it grade shard by shard."""

from requal.grading.freezing import freeze
from requal.grading.grading import Grading, Shard
from requal.grading.stops import Stops, catching_stop
from requal.judges.versions import members_first
from requal.measures.thresholds import freeze_thresholds


def prepare_judges(grading: Grading) -> Stops:
    """Freeze examples and thresholds, which are part of a version, and store the verdicts that need no call."""
    stops: Stops = {}
    with grading.space.step("grade"):
        freeze(grading)
        for judge in members_first(grading.space.project):
            with catching_stop(judge.name) as stopped:
                freeze_thresholds(grading, judge)
            stops |= stopped
        grading.record()
        for name in grading.space.project.judges:  # Before the sentinel, which is set against these verdicts.
            grading.rereading(name).baseline()
    return stops


def grade_shard(grading: Grading, shard: Shard) -> Stops:
    with grading.space.step("grade"), catching_stop(shard.judge) as stopped:
        grading.grade_jobs(shard.judge, list(grading.jobs(shard)))
    return stopped
