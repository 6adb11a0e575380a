"""The requirements that labels can settle, each with the words that explain it."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from requal.config.policy import Limits, Policy
from requal.records.base import Measure
from requal.records.decisions import Requirement
from requal.records.figures import Figures, RequirementStatus
from requal.stats.rates import REPORTED_ALPHA, Rate
from requal.wording import counted, percent

MAX_GROWTH = 1000
"""Past this many times the labels, a requirement is called too close to settle."""
GROWTHS = [1.02**step for step in range(int(math.log(MAX_GROWTH, 1.02)) + 1)]

PHRASES = {
    "false_pass": "it passes {} of {} labelled failures",
    "false_block": "it fails {} of {} good items",
    "agreement": "it agrees on {} of {} items",
    "coverage": "it decides {} of {} items",
}
FLOORS = ("agreement", "coverage")


@dataclass(frozen=True)
class Bound:
    """A limit on the interval of a rate."""

    name: str
    measure: Measure
    limit: float

    @property
    def faults(self) -> tuple[Rate, float] | None:
        """The rate and its limit, turned so that less is better."""
        rate = self.measure.rate
        if rate is None:
            return None
        return (rate.complement(), 1 - self.limit) if self.name in FLOORS else (rate, self.limit)

    def status(self, alpha: float, fail_alpha: float = REPORTED_ALPHA) -> RequirementStatus:
        """Later looks make a limit harder to meet, but never harder to fail."""
        if self.faults is None:
            return "undecided"
        rate, limit = self.faults
        return "met" if rate.upper(alpha) <= limit else "failed" if rate.lower(fail_alpha) > limit else "undecided"

    def within_reach(self, alpha: float) -> bool:
        """Whether a flawless judge would meet it on these labels."""
        return self.faults is not None and self.faults[0].without_events().upper(alpha) <= self.faults[1]

    def describe(self) -> str:
        measure = self.measure
        if measure.value is None:
            return f"{self.name} cannot be measured, as {measure.reason}"
        counts = PHRASES[self.name].format(f"{measure.numerator:,}", f"{measure.denominator:,}")
        span = f"{percent(measure.value)}, interval {percent(measure.lower)} to {percent(measure.upper)}"
        return f"{counts} ({span}; {'floor' if self.name in FLOORS else 'limit'} {percent(self.limit)})"


def bounds(figures: Figures, limits: Limits) -> list[Bound]:
    measures = {"agreement": figures.agreement_at_threshold or figures.agreement, "coverage": figures.coverage}
    if figures.design != "pairwise":
        measures = {"false_pass": figures.false_pass, "false_block": figures.false_block} | measures
    return [
        Bound(name, measure, limit)
        for name, measure in measures.items()
        if (limit := getattr(limits, name)) is not None
    ]


def label_requirements(
    figures: Figures, limits: Limits, policy: Policy, alpha: float, next_alpha: float
) -> Iterator[Requirement]:
    """`alpha` is this look's level, and `next_alpha` that of the look at which more labels would be read."""
    labelled = figures.support.labelled
    if limits.labels is not None:
        yield enough_labels(figures, limits.labels)
    for bound in bounds(figures, limits):
        yield _bounded(bound, labelled, alpha, next_alpha)
    if limits.kappa is not None:
        waiver = bounds(figures, Limits(**policy.kappa_waiver.model_dump()))
        yield _kappa(figures, limits.kappa, [_bounded(bound, labelled, alpha, next_alpha) for bound in waiver])
    if limits.errors is not None and labelled:
        rate = figures.error_rate
        words = f"it gives no readable verdict on {rate.numerator:,} of {rate.denominator:,} items"
        reason = f"{words} ({percent(rate.value)}; limit {percent(limits.errors)})"
        yield _point("errors", (rate.value or 0) <= limits.errors, reason, limits.errors)
    if limits.failures_decided is not None and (rate := figures.failures_decided).value is not None:
        words = f"it decides {rate.numerator:,} of {rate.denominator:,} labelled failures"
        reason = f"{words} (floor {percent(limits.failures_decided)})"
        yield _point("failures_decided", rate.value >= limits.failures_decided, reason, limits.failures_decided)


def enough_labels(figures: Figures, least: int) -> Requirement:
    """Counted in clusters, or copies of a few rows would be enough."""
    classes = sum(any(row.values()) for row in figures.confusion.values())
    failures, labelled = figures.support.failures, figures.support.labelled
    both = classes > 1 if figures.design == "pairwise" else 0 < failures < labelled
    if figures.clusters >= least and both:
        return Requirement(name="labels", status="met", reason=counted(labelled, "label"), limit=least)
    if figures.clusters >= least:
        reason, more = f"all {labelled:,} labels are of one class, and both are needed", labelled
    else:
        reason = f"it has decided {counted(figures.clusters, 'independent labelled item')}, and {least} are needed"
        if figures.agreement.denominator > figures.clusters:
            reason += " (items that share a cluster, by default an input, count once)"
        more = math.ceil((least - figures.clusters) * max(1, labelled / (figures.clusters or labelled or 1)))
    return Requirement(name="labels", status="undecided", reason=reason, limit=least, more_labels=more, leaning="met")


def growth_until(settled: Callable[[float], bool]) -> float | None:
    """The least factor by which the labels must grow, to within 2%."""
    first = bisect_left(GROWTHS, True, key=settled)
    return GROWTHS[first] if first < len(GROWTHS) else None


def extra_labels(labelled: int, factor: float | None) -> int | None:
    return None if factor is None else max(1, math.ceil((factor - 1) * labelled))


def _point(name: str, met: bool, reason: str, limit: float) -> Requirement:
    return Requirement(name=name, status="met" if met else "failed", reason=reason, limit=limit)


def _bounded(bound: Bound, labelled: int, alpha: float, next_alpha: float) -> Requirement:
    requirement = Requirement(name=bound.name, status=bound.status(alpha), reason=bound.describe(), limit=bound.limit)
    if requirement.status == "undecided" and bound.faults:
        rate, limit = bound.faults
        if rate.value <= limit:
            requirement.leaning = "met"
            factor = growth_until(lambda factor: rate.grown(factor).upper(next_alpha) <= limit)
        else:
            requirement.leaning = "failed"
            factor = growth_until(lambda factor: rate.grown(factor).lower() > limit)
        requirement.more_labels = extra_labels(labelled, factor)
    return requirement


def _kappa(figures: Figures, floor: float, waiver: list[Requirement]) -> Requirement:
    kappa = figures.kappa_at_threshold or figures.kappa
    if kappa.value is None or kappa.upper is None:
        return Requirement(name="kappa", status="undecided", reason=f"kappa is undefined, as {kappa.reason}")
    reason = f"its kappa is {kappa.value:.2f} (interval {kappa.lower:.2f} to {kappa.upper:.2f}; floor {floor:g})"
    waived = {part.status for part in waiver} or {"failed"}
    if kappa.value >= floor:
        return _point("kappa", True, reason, floor)
    if waived == {"met"}:
        return _point("kappa", True, f"{reason}, which is waived as both class errors are low", floor)
    if kappa.upper < floor and "failed" in waived:
        return _point("kappa", False, reason, floor)
    leaning: Literal["met", "failed"] = "failed"
    growth = ((kappa.upper - kappa.value) / (floor - kappa.value)) ** 2
    more = extra_labels(figures.support.labelled, growth if growth <= MAX_GROWTH else None)
    if "failed" not in waived and (to_fail := [part.more_labels for part in waiver if part.leaning == "failed"]):
        # The floor only fails once its waiver has.
        soonest = min(filter(None, to_fail), default=None)
        more = max(more, soonest) if more and soonest else None
    if waiver and all("met" in (part.status, part.leaning) for part in waiver):
        leaning, more = "met", max(part.more_labels or 0 for part in waiver) or None
    return Requirement(name="kappa", status="undecided", reason=reason, limit=floor, more_labels=more, leaning=leaning)
