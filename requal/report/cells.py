"""Figures and names as they appear in the report's tables and charts."""

from collections.abc import Callable

from requal.records.base import Measure
from requal.wording import percent

CellFormat = Callable[[float | None], str]

SIGNS = {"good": "✓", "open": "?", "bad": "✗", "none": "·"}
"""Each tone has a sign and a word beside its colour."""
TONES = {
    **dict.fromkeys(("qualified", "met", "within_threshold", "passed", "live"), "good"),
    **dict.fromkeys(
        ("inconclusive", "undecided", "low_power", "void", "errored", "untold", "awaiting_approval"), "open"
    ),
    **dict.fromkeys(("not_qualified", "failed", "flagged", "suspended", "expired", "revoked"), "bad"),
}
NAME_CHARACTERS = 80


def tone(outcome: str | None) -> str:
    return TONES.get(outcome or "", "none")


def decimal(value: float | None) -> str:
    return "n/a" if value is None else f"{round(value, 2) + 0:.2f}"


def points(difference: float | None) -> str:
    """A difference of two shares."""
    return "n/a" if difference is None else f"{round(difference * 100, 1) + 0:+.1f}"


def amount(value: float | None) -> str:
    if value is None:
        return "n/a"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def interval(measure: Measure, form: CellFormat = percent) -> str:
    return "" if measure.lower is None else f"{form(measure.lower)} to {form(measure.upper)}"


def estimate(measure: Measure, form: CellFormat = percent) -> str:
    return f"{form(measure.value)} ({bounds})" if (bounds := interval(measure, form)) else form(measure.value)


def span(measure: Measure) -> str:
    """A rate and its interval, as short as they can be."""
    if measure.value is None:
        return "n/a"
    return f"{percent(measure.value)} ({percent(measure.lower)[:-1]}-{percent(measure.upper)[:-1]})"


def name(text: str) -> str:
    """A long name keeps its end too, which is often all that tells it from another."""
    tail = NAME_CHARACTERS // 3
    return text if len(text) <= NAME_CHARACTERS else clipped(text, NAME_CHARACTERS - tail) + text[-tail:]


def clipped(text: str, most: int = NAME_CHARACTERS) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
