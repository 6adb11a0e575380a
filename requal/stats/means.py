"""Means and differences measured on weighted, clustered items."""

import math

import scipy

from requal.stats.agreement import Estimate
from requal.stats.rates import REPORTED_ALPHA, Rate
from requal.stats.tally import Floats, Mask, Tally


def clustered_mean(tally: Tally, values: Floats, among: Mask, least: float) -> Estimate | None:
    """The weighted mean of `values`, which lie between `least` and 1. None if no cell is `among`.

    As for kappa, the variance includes the move that one unseen cluster could make. Two judges that never
    differed on ten items would otherwise be equal for certain.
    """
    if not among.any():
        return None
    weights = tally.by_unit(tally.weight, among)
    sums = tally.by_unit(tally.weight * values, among)
    total, clusters = float(tally.copies @ weights), tally.clusters(among)
    value = float(tally.copies @ sums) / total
    if clusters < 2:
        return Estimate(value, least, 1.0)
    variance = clusters / (clusters - 1) * float(tally.copies @ (sums - value * weights) ** 2) / total**2
    unseen = tally.unseen(among)
    pull = unseen / (total + unseen)
    quantile = float(scipy.special.stdtrit(clusters - 1, 1 - REPORTED_ALPHA))
    down, up = (quantile * math.sqrt(variance + (pull * room) ** 2) for room in (value - least, 1 - value))
    return Estimate(value, max(least, value - down), min(1.0, value + up))


def difference(first: Rate, second: Rate) -> Estimate:
    """One rate less another on other items, from their own intervals (Newcombe's square-and-add)."""
    value = first.value - second.value
    down = math.hypot(first.value - first.lower(), second.upper() - second.value)
    up = math.hypot(first.upper() - first.value, second.value - second.lower())
    return Estimate(value, value - down, value + up)
