"""The headline limit again, on the items that people's habits would otherwise keep out of the figures."""

from collections.abc import Iterator

from requal.authority.requirements import forecast
from requal.authority.requirements.grounds import Grounds, finding
from requal.authority.requirements.labels import ADJUDICATE, ADJUDICATE_EXCLUDED
from requal.authority.requirements.rates import ROUNDING
from requal.records.base import Measure
from requal.records.decisions import Requirement
from requal.wording import counted, percent

SIDE_ALPHA = 0.2
"""A side check is one-sided at 80%: the main check has spent the rest of the caution already."""
USUAL_TRIES = 3
"""A judge and two edits. Past that, the items never shown have had so many chances that their check is at 90%."""
FAIR_SAMPLE = 100
"""The least that is worth drawing beside labels that were picked by verdict."""


def doubtful(grounds: Grounds) -> Iterator[Requirement]:
    if measure := grounds.figures.stressed:
        count = counted(grounds.figures.support.doubtful, "doubtful item")
        yield from _side_check(grounds, measure, f"if the worst is true of {count}", ADJUDICATE)


def exclusions(grounds: Grounds) -> Iterator[Requirement]:
    """Where failures are rare, a tenth of the labels has room for all that a judge misses."""
    slack = grounds.policy.limits("monitoring").unresolved
    if (measure := grounds.figures.with_excluded) and slack is not None:
        opening = f"if the worst is true of {counted(grounds.figures.support.excluded, 'excluded item')}"
        yield from _side_check(grounds, measure, opening, ADJUDICATE_EXCLUDED, slack=slack)


def selection(grounds: Grounds) -> Iterator[Requirement]:
    """A team that labels what the judge has flagged finds few of the failures that it passed.

    This ends no grant, as traffic that has only got better since the labelling looks the same.
    """
    if measure := grounds.figures.reweighted:
        opening = "the labels hold too few items that a recorded judge passed, and with those at their true share"
        for requirement in _side_check(grounds, measure, opening, 'label a random sample with "requal sample"'):
            if requirement.status != "met":
                requirement.leaning, requirement.more_labels = None, max(FAIR_SAMPLE, grounds.figures.support.labelled)
            yield requirement


def former_items(grounds: Grounds) -> Iterator[Requirement]:
    if measure := grounds.figures.with_former:
        opening = "counting the labelled items that have since left, changed or been copied to development"
        remedy = 'bring the items back with "retain: true" on the source, or start afresh with a new "version"'
        yield from _side_check(grounds, measure, opening, remedy)


def copies(grounds: Grounds) -> Iterator[Requirement]:
    """Copies of the failures that a judge catches would otherwise outnumber those that it misses."""
    if measure := grounds.figures.copies_once:
        remedy = 'label other items with "requal sample", or mend the judge'
        yield from _side_check(grounds, measure, "counting the copies of an item once", remedy)


def other_order(grounds: Grounds) -> Iterator[Requirement]:
    """The figures count each pair once, so a judge that is right in one order alone would otherwise pass."""
    if measure := grounds.figures.other_order:
        remedy = "tell the judge that the order of the answers says nothing, or ask it in both orders"
        yield from _side_check(grounds, measure, "with the answers shown in the other order", remedy)


def never_shown(grounds: Grounds) -> Iterator[Requirement]:
    """A judge that was edited after its errors were shown may have been fitted to them."""
    if measure := grounds.figures.never_shown:
        opening = "it was edited after disagreements were shown, and on the items never shown"
        alpha = SIDE_ALPHA if grounds.context.tries <= USUAL_TRIES else SIDE_ALPHA / 2
        alpha = grounds.alpha if grounds.role == "release_blocking" else alpha
        for requirement in _side_check(grounds, measure, opening, 'add labels with "requal sample"', alpha):
            if measure.lower is not None and requirement.limit is not None and measure.lower > requirement.limit:
                requirement.status, requirement.leaning = "failed", None
                requirement.remedy = 'mend it on the development split with "requal try"'
            yield requirement


def _side_check(
    grounds: Grounds, measure: Measure, opening: str, remedy: str, alpha: float = SIDE_ALPHA, slack: float = 0
) -> Iterator[Requirement]:
    limits, pairs = grounds.limits, grounds.figures.design == "pairwise"
    limit = limits.false_pass if not pairs else None if limits.agreement is None else round(1 - limits.agreement, 10)
    if limit is None:
        return
    limit = round(limit + slack, 10)
    if (rate := measure.rate) is None:
        yield finding("undecided", f"{opening} there is nothing to measure it on", limit=limit, remedy=remedy)
        return
    counts = f"{measure.numerator:,} of {measure.denominator:,}"
    words = f"is wrong on {counts} pairs" if pairs else f"passes {counts} failures"
    upper = rate.upper(alpha)
    reason = f"{opening} it {words} ({percent(rate.value)}, at most {percent(upper)}; limit {percent(limit)})"
    if upper <= limit:
        yield finding("met", reason, limit=limit)
    elif rate.value > limit + ROUNDING:
        yield finding("undecided", reason, limit=limit, leaning="failed", remedy=remedy)
    else:
        factor = forecast.growth_until(lambda factor: rate.grown(factor).upper(alpha) <= limit)
        more = forecast.extra_labels(grounds.figures.support.labelled, factor)
        yield finding("undecided", reason, limit=limit, leaning="met", more_labels=more, remedy=remedy)
