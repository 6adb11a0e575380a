"""What more labels are likely to bring, in words."""

from collections.abc import Iterator

from requal.records.decisions import Forecast, Result
from requal.wording import counted, percent


def forecast_lines(forecast: Forecast) -> Iterator[str]:
    if forecast.chance is None:
        step = f" Add about {counted(forecast.next_labels, 'label')}, then run again." if forecast.next_labels else ""
        failures = counted(forecast.failures, "labelled failure")
        yield f"With {failures} decided, it is too early to say if it will qualify.{step}"
        return
    chance = "under 5%" if forecast.chance < 0.05 else "over 95%" if forecast.chance > 0.95 else _about(forecast.chance)
    provided = ", if its other requirements are met," if forecast.also_needs else ""
    opening = f"The chance that more labels qualify it{provided} is {chance}"
    if forecast.even_odds:
        surer = f", and four in five with {_rounded(forecast.four_in_five):,}" if forecast.four_in_five else ""
        yield f"{opening}: even odds with about {_rounded(forecast.even_odds):,} more{surer}."
    else:
        yield f"{opening}."
    if not forecast.next_labels:
        yield "It is too close to the limit for labels to settle it."
    elif not forecast.even_odds or forecast.next_labels < 0.8 * forecast.even_odds:
        yield f"About {_rounded(forecast.next_labels):,} more have even odds of settling it either way."
    if forecast.better_labels:
        better = f"A judge that passed {percent(forecast.better_false_pass)} of failures"
        yield f"{better} would need only about {_rounded(forecast.better_labels):,} labels in all."


def shortage(result: Result, more: int) -> str:
    """A sentence to append where a project's sources cannot give `more` labels."""
    left = result.support.items - result.support.labelled - result.support.doubtful
    if result.judge_version is None or left >= more:  # A table has no sources to draw from.
        return ""
    if left <= 0:
        return " No item is left to label, so add more to the sources first."
    return f" Only {counted(left, 'item')} can still be labelled, so add more to the sources as well."


def _about(chance: float) -> str:
    return f"about {5 * round(20 * chance)}%"


def _rounded(labels: int) -> int:
    """To two figures, which is all that a forecast knows."""
    return round(labels, min(0, 2 - len(str(labels))))
