"""The unlabelled step: which items without a label each judge grades, to tighten the product's failure rate."""

from collections.abc import Iterable, Iterator

from requal.config.judges import ColumnJudge
from requal.grading.grading import Grading, Shard
from requal.records.figures import Figures

VERDICTS_PER_LABEL = 5
"""More would tighten the rate very little."""
LEAST_KAPPA = 0.2
"""A judge that agrees less would tighten it by too little to pay for."""


def unlabelled_shards(grading: Grading, figures: Iterable[Figures], *, hopeful: bool = False) -> Iterator[Shard]:
    """A `hopeful` plan takes a judge that has yet to grade its labelled items to be good enough."""
    space, settings = grading.space, grading.space.project.settings
    due: dict[str, dict[str, int]] = {}
    for part in figures:
        if part.slice or isinstance(space.project.judge(part.judge), ColumnJudge):
            continue
        support, rate = part.support, part.failure_rate
        most = min(settings.traffic_sample, VERDICTS_PER_LABEL * support.labelled)
        left = rate.unlabelled if rate.verdicts else support.items - support.labelled - support.doubtful
        is_due = hopeful if part.ungraded else _would_help(part)
        enough_labels = support.labelled >= (settings.policy.diagnostic.labels or 1)
        if is_due and enough_labels and part.design != "pairwise" and rate.verdicts < min(most, left):
            due.setdefault(part.judge, {})[part.criterion] = most
    for judge, sizes in due.items():
        scope = {"judge": judge, "criteria": list(sizes), "most": max(sizes.values()), "seed": settings.seed}
        if len(items := space.db.table("judgments/unlabelled_pending", **scope)):
            yield from grading.sharded(judge, items)


def _would_help(part: Figures) -> bool:
    return not part.changed_verdicts and ((part.kappa_at_threshold or part.kappa).value or 0) >= LEAST_KAPPA
