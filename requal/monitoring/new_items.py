"""What an unattended run does about new items: it grades a sample of them, and asks for labels when they are needed."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from requal.config.judges import ColumnJudge
from requal.errors import InputError
from requal.grading.grading import Shard
from requal.labels.rounds import outstanding
from requal.labels.sampling import SampleRequest, top_ups
from requal.labels.sizing import LEAST_LABELS
from requal.monitoring.renewal import label_ages
from requal.monitoring.traffic import last_write
from requal.pipeline.run import Run
from requal.pipeline.sample import stratified_frame
from requal.store.history import manifests
from requal.store.tables import ITEMS


def traffic_shards(run: Run) -> Iterator[list[Shard]]:
    """Each judge's. New is what came since the last night that finished or, before any, since the first run."""
    space, settings, earlier = run.space, run.project.settings, manifests(run.space.store)
    nights = [found for found in earlier if found.get("flow") == "nightly" and found["status"] != "incomplete"]
    after = (nights[-1] if nights else earlier[0])["last_part"][ITEMS.name] if earlier else last_write(space)
    scope = {"after": after, "most": settings.traffic_sample, "seed": settings.seed}
    space.db.define("traffic_sample", "upkeep/traffic_sample", **scope)
    for name, judge in run.project.judges.items():
        if not isinstance(judge, ColumnJudge):
            yield run.grading.sharded(name, space.db.table("upkeep/traffic_pending", judge=name))


def draw_more(run: Run) -> bool:
    """Whether it drew any. While labels are outstanding it draws only for a new system."""
    requests: list[SampleRequest] = [({"system": system}, LEAST_LABELS) for system in run.new_systems]
    if not any(row["split"] == "qualification" for row in outstanding(run.space)):
        requests += top_ups(run.results, run.project.settings.sampling.role)
        shifted = any(check.check == "traffic_shift" and check.outcome == "failed" for check in run.checks)
        requests += [({}, LEAST_LABELS)] if shifted or _labels_are_ageing(run) else []
    added = 0
    for request in requests:
        with run.calling(run.project.settings.sampling.stratify_on or ""), suppress(InputError):
            # An InputError says that the slice has no unlabelled item left.
            added += stratified_frame(run.grading).draw([request]).added
    return added > 0


def _labels_are_ageing(run: Run) -> bool:
    """Early enough to get new ones before they stop a renewal."""
    policy = run.project.settings.policy
    notice = timedelta(days=policy.max_label_age - min(policy.grant_days, policy.max_label_age / 2))
    used = {result.criterion for result in run.results if result.role != "exploration"}
    return any(age > notice for criterion, age in label_ages(run.space).items() if criterion in used)
