import logging
from collections.abc import Collection

from requal.errors import InputError
from requal.grading.grading import Grading
from requal.grading.stops import Stops
from requal.monitoring.bridge import earlier_versions
from requal.pipeline.backfill import history_shards
from requal.pipeline.traffic import traffic_shards
from requal.pipeline.unlabelled import unlabelled_shards
from requal.records.figures import Metrics
from requal.tasks.grade import grade_shards


def grade_traffic(grading: Grading, skipped: Collection[str]) -> Stops:
    return grade_shards(grading, traffic_shards(grading), skipped)


def grade_unlabelled(grading: Grading, metrics: Metrics, skipped: Collection[str]) -> bool:
    """Whether there was anything to grade. No decision waits for it, so a stop here leaves the run complete."""
    shards = [shard for shard in unlabelled_shards(grading, metrics.figures) if shard.judge not in skipped]
    try:
        grade_shards(grading, shards, skipped)
    except InputError as error:  # Such as a missing key, which a run that has all its verdicts does not need.
        logging.getLogger("requal").warning("Unlabelled items were not graded for the failure rate: %s", error)
    return bool(shards)


def grade_in_shadow(grading: Grading, skipped: Collection[str]) -> Stops:
    """A new version also grades the latest items that the old one did, so that the bridge covers traffic too."""
    most = grading.space.project.settings.traffic_sample
    changed = dict.fromkeys(judge for judge, _ in earlier_versions(grading))
    shards = (shard for judge in changed for shard in history_shards(grading, judge, most=most))
    return grade_shards(grading, shards, skipped)
