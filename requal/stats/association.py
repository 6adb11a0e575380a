"""How strongly two things go together."""

import math

import numpy as np
import scipy

from requal.stats.agreement import Estimate
from requal.stats.rates import REPORTED_ALPHA
from requal.stats.tally import Floats, Integers, Mask


def correlation_interval(value: float | None, clusters: int) -> Estimate | None:
    """Fisher's interval, counting each cluster as one observation. None if the correlation is undefined."""
    if value is None or math.isnan(value):
        return None
    if clusters <= 3:
        return Estimate(value, -1.0, 1.0)
    centre = math.atanh(max(-0.999999, min(0.999999, value)))
    reach = float(scipy.special.ndtri(1 - REPORTED_ALPHA)) / math.sqrt(clusters - 3)
    return Estimate(value, min(value, math.tanh(centre - reach)), max(value, math.tanh(centre + reach)))


def cramers_v(table: Floats) -> tuple[float, float]:
    """Cramér's V of a table of counts with no empty row or column, and the p-value of independence."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    chi_squared = float(((table - expected) ** 2 / expected).sum())
    rows, columns = table.shape
    strength = math.sqrt(chi_squared / table.sum() / (min(rows, columns) - 1))
    return strength, float(scipy.special.chdtrc((rows - 1) * (columns - 1), chi_squared))


def excess_p_value(events: Mask, inside: Mask, weights: Floats, clusters: Integers) -> float:
    """The chance that events would be this much more common `inside` than outside, were it all one.

    It is Fisher's exact test on the weighted rates. Each side counts as the number of independent, equally weighted
    items that it is worth. `clusters` are numbered from 0.
    """
    scores = weights * (inside - np.average(inside, weights=weights)) * (events - np.average(events, weights=weights))
    if scores.sum() <= 0:
        return 1.0
    clustering = max(1.0, float((np.bincount(clusters, scores) ** 2).sum() / (scores @ scores)))
    sides = (inside, ~inside)
    sizes = [max(1, round(weights[side].sum() ** 2 / (weights[side] ** 2).sum() / clustering)) for side in sides]
    rates = [np.average(events[side], weights=weights[side]) for side in sides]
    hits = [round(size * rate) for size, rate in zip(sizes, rates, strict=True)]
    as_many = np.arange(hits[0], min(sizes[0], sum(hits)) + 1)
    ways = _log_choose(sizes[0], as_many) + _log_choose(sizes[1], sum(hits) - as_many)
    return float(np.exp(ways - _log_choose(sum(sizes), np.array(sum(hits)))).sum())


def _log_choose(n: int, k: Integers) -> Floats:
    return np.asarray(-math.log(n + 1) - scipy.special.betaln(n - k + 1, k + 1))
