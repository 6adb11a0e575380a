"""The requirements on a judge's measured rates."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from requal.authority.requirements import forecast
from requal.authority.requirements.grounds import Grounds, finding
from requal.config.policy import Limits
from requal.records.base import Measure
from requal.records.decisions import Requirement
from requal.records.figures import Figures, RequirementStatus
from requal.stats.looks import FREE_TRIES
from requal.stats.rates import REPORTED_ALPHA, Rate
from requal.wording import percent

PHRASES = {
    "false_pass": "it passes {} of {} labelled failures",
    "false_block": "it fails {} of {} good items",
    "agreement": "it agrees on {} of {} items",
    "coverage": "it decides {} of {} items",
}
FLOORS = ("agreement", "coverage")
ROUNDING = 1e-12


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

    @property
    def is_beyond(self) -> bool:
        """Whether the estimate itself is on the bad side."""
        return self.faults is not None and self.faults[0].value > self.faults[1] + ROUNDING

    def within_reach(self, alpha: float) -> bool:
        """Whether a flawless judge would meet it on these labels."""
        return self.faults is not None and self.faults[0].without_events().upper(alpha) <= self.faults[1]

    def describe(self) -> str:
        measure = self.measure
        if measure.value is None:
            return f"its {self.name.replace('_', ' ')} rate cannot be measured, as {measure.reason}"
        counts = PHRASES[self.name].format(f"{measure.numerator:,}", f"{measure.denominator:,}")
        span = f"{percent(measure.value)}, interval {percent(measure.lower)} to {percent(measure.upper)}"
        return f"{counts} ({span}; {'needs' if self.name in FLOORS else 'limit'} {percent(self.limit)})"


def bounds(figures: Figures, limits: Limits) -> list[Bound]:
    measures = {"agreement": figures.agreement_at_threshold or figures.agreement, "coverage": figures.coverage}
    if figures.design != "pairwise":
        measures = {"false_pass": figures.false_pass, "false_block": figures.false_block} | measures
    return [
        Bound(name, measure, limit)
        for name, measure in measures.items()
        if (limit := getattr(limits, name)) is not None
    ]


def within_limit(name: str, grounds: Grounds) -> Iterator[Requirement]:
    return (_bounded(bound, grounds) for bound in bounds(grounds.figures, grounds.limits) if bound.name == name)


def errors(grounds: Grounds) -> Iterator[Requirement]:
    rate, limit = grounds.figures.error_rate, grounds.limits.errors
    if limit is not None and rate.value is not None:
        words = f"it gives no readable verdict on {rate.numerator:,} of {rate.denominator:,} items"
        yield _point(rate.value <= limit, f"{words} ({percent(rate.value)}; limit {percent(limit)})", limit)


def failures_decided(grounds: Grounds) -> Iterator[Requirement]:
    rate, floor = grounds.figures.failures_decided, grounds.limits.failures_decided
    if floor is not None and rate.value is not None:
        words = f"it decides {rate.numerator:,} of {rate.denominator:,} labelled failures"
        yield _point(rate.value >= floor, f"{words} (needs {percent(floor)})", floor)


def kappa(grounds: Grounds) -> Iterator[Requirement]:
    if (floor := grounds.limits.kappa) is not None:
        waiver = bounds(grounds.figures, Limits(**grounds.policy.kappa_waiver.model_dump()))
        yield _kappa(grounds.figures, floor, [_bounded(bound, grounds) for bound in waiver])


def _point(met: bool, reason: str, limit: float) -> Requirement:
    return finding("met" if met else "failed", reason, limit=limit)


def _bounded(bound: Bound, grounds: Grounds) -> Requirement:
    requirement = finding(bound.status(grounds.alpha), bound.describe(), limit=bound.limit)
    if requirement.status == "undecided" and bound.faults:
        rate, limit = bound.faults
        if bound.is_beyond:
            requirement.leaning = "failed"
            factor = forecast.growth_until(lambda factor: rate.grown(factor).lower() > limit)
        else:
            requirement.leaning = "met"
            factor = forecast.growth_until(lambda factor: rate.grown(factor).upper(grounds.next_alpha) <= limit)
        requirement.more_labels = forecast.extra_labels(grounds.figures.support.labelled, factor)
        if bound.status(REPORTED_ALPHA) == "met":
            tries = grounds.context.tries
            cause = f"{tries} judge versions were tried" if tries > FREE_TRIES else "the labels were looked at before"
            strict = rate.upper(grounds.alpha)
            reach = percent(1 - strict if bound.name in FLOORS else strict)
            requirement.reason += f", but {cause}, which takes the bound to {reach}"
    return requirement


def _kappa(figures: Figures, floor: float, waiver: list[Requirement]) -> Requirement:
    kappa = figures.kappa_at_threshold or figures.kappa
    if kappa.value is None or kappa.upper is None:
        return finding("undecided", f"kappa is undefined, as {kappa.reason}")
    value, lower, upper = (f"{end:z.2f}" for end in (kappa.value, kappa.lower, kappa.upper))
    reason = f"its kappa, or agreement beyond chance, is {value} (interval {lower} to {upper}; needs {floor:g})"
    waived = {part.status for part in waiver} or {"failed"}
    if kappa.value >= floor:
        return _point(True, reason, floor)
    if waived == {"met"}:
        return _point(True, f"{reason}, which is waived as both class errors are low", floor)
    if kappa.upper < floor and "failed" in waived:
        return _point(False, reason, floor)
    leaning: Literal["met", "failed"] = "failed"
    growth = ((kappa.upper - kappa.value) / (floor - kappa.value)) ** 2
    more = forecast.extra_labels(figures.support.labelled, growth if growth <= forecast.MAX_GROWTH else None)
    if "failed" not in waived and (to_fail := [part.more_labels for part in waiver if part.leaning == "failed"]):
        # The floor only fails once its waiver has.
        soonest = min(filter(None, to_fail), default=None)
        more = max(more, soonest) if more and soonest else None
    if waiver and all("met" in (part.status, part.leaning) for part in waiver):
        leaning, more = "met", max(part.more_labels or 0 for part in waiver) or None
    return finding("undecided", reason, limit=floor, more_labels=more, leaning=leaning)
