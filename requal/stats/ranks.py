"""Statistics of order: the area under the ROC curve, and rank correlation."""

import math
from dataclasses import replace

import numpy as np

from requal.stats.agreement import Estimate
from requal.stats.means import clustered_mean
from requal.stats.tally import Floats, Mask, Tally


def share_below(values: Floats, weights: Floats) -> Floats:
    """For each value, the share of the weight that is below it, with ties counting half."""
    _, position = np.unique(values, return_inverse=True)
    at = np.bincount(position, weights)
    return np.asarray((np.cumsum(at) - at / 2)[position] / at.sum())


def spearman(first: Floats, second: Floats, weights: Floats) -> float | None:
    """None if either side does not vary."""
    if not len(first) or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    a, b = (share_below(values, weights) - 0.5 for values in (first, second))
    return float(np.clip(weights @ (a * b) / math.sqrt((weights @ a**2) * (weights @ b**2)), -1, 1))


def auc(tally: Tally, scores: Floats, positive: Mask) -> Estimate | None:
    """The chance that a positive outscores a negative. None without both.

    It is the mean, over either class, of each item's place in the other (DeLong's placement values), and
    the two means' intervals are added in squares.
    """
    if positive.all() or not positive.any():
        return None
    weights = tally.weight * tally.copies[tally.unit]
    places = (share_below(scores, weights * ~positive), 1 - share_below(scores, weights * positive))
    first, second = (clustered_mean(tally, *side, least=0) for side in zip(places, (positive, ~positive), strict=True))
    assert first and second
    down = math.hypot(first.value - first.lower, second.value - second.lower)
    up = math.hypot(first.upper - first.value, second.upper - second.value)
    return replace(first, lower=max(0.0, first.value - down), upper=min(1.0, first.value + up))
