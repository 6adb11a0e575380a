"""A failure rate from labels on a few items and a judge's verdicts on many (prediction-powered inference).

For a verdict that is a category, the best weight that PPI++ can give the judge comes to this: take each verdict's share
from all the items, and the failure rate under each verdict from the labels. A useless judge then changes nothing, and
an undecided verdict is one more category, so it biases nothing.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from requal.stats.agreement import Estimate
from requal.stats.rates import Rate
from requal.stats.tally import Floats, Tally

FAILURE, GOOD, DOUBTFUL, UNLABELLED = range(4)
"""A tally's `label`. An unlabelled cell's weight is the number of unlabelled items that it stands for."""
VERDICTS = 3
"""Fail, pass and undecided."""
Z = 1.959964
SKEW_ALPHA = 0.001


@dataclass(frozen=True)
class PoweredRate:
    estimate: Estimate
    gain: float | None
    """How many times as many labels it would take to be as tight without the verdicts. None if they were not used."""


def failure_rate(tally: Tally, fair: Tally | None = None) -> PoweredRate | None:
    """None without a label. Doubtful items count as failures in the upper bound alone.

    For a judge that was mended on some of the items, only the `fair` rest may be read with its verdicts.
    """
    alone, fair = _from_labels(tally), fair or tally
    if alone is None:
        return None
    powered = _with_verdicts(fair) if (fair.label == UNLABELLED).any() else None
    if powered:
        gain = _plain_size(powered) / _plain_size(alone)
        # Labels that were picked by verdict are far off, however tight, and the verdicts' shares put that right.
        if gain > 1 or not alone.lower <= powered.value <= alone.upper or _is_skewed(fair):
            return PoweredRate(_stressed(powered, fair, _with_verdicts), gain)
    return PoweredRate(_stressed(alone, tally, _from_labels), None)


def _stressed(estimate: Estimate, tally: Tally, estimator: Callable[[Tally], Estimate | None]) -> Estimate:
    if not (doubtful := tally.label == DOUBTFUL).any():
        return estimate
    worst = estimator(replace(tally, label=np.where(doubtful, FAILURE, tally.label)))
    return replace(estimate, upper=max(estimate.upper, worst.upper if worst else 1.0))


def _is_skewed(tally: Tally) -> bool:
    """Whether the judge fails a share of the labelled items that no random sample would hold."""
    labelled = tally.rate(tally.verdict == 0, (tally.label <= GOOD) & (tally.verdict < 2))
    fails, passes, _ = tally.copies @ _items(tally)
    return bool(labelled and not labelled.lower(SKEW_ALPHA) <= fails / (fails + passes) <= labelled.upper(SKEW_ALPHA))


def _from_labels(tally: Tally) -> Estimate | None:
    rate = tally.rate(tally.label == FAILURE, tally.label <= GOOD)
    return Estimate(rate.value, rate.lower(), rate.upper()) if rate else None


def _with_verdicts(tally: Tally) -> Estimate | None:
    """The usual normal interval is too short with few failures or few disagreements. So each verdict's rate keeps its
    own exact bounds, and their distances from it are added in squares (the method of variance estimates recovery).
    """
    labelled, copies = tally.label <= GOOD, tally.copies
    if not labelled.any():
        return None
    items = _items(tally)
    weights, failures = (_by_verdict(tally, tally.weight * on) for on in (labelled, tally.label == FAILURE))
    shares = copies @ items / (total := float(copies @ items.sum(axis=1)))
    # Under a verdict that no labelled item has, anything may be true.
    unknown = float(copies @ failures.sum(axis=1) / (copies @ weights.sum(axis=1)))
    rates = [tally.rate(tally.label == FAILURE, labelled & (tally.verdict == kind)) for kind in range(VERDICTS)]
    values, lower, upper = np.array([(r.value, r.lower(), r.upper()) if r else (unknown, 0, 1) for r in rates]).T
    value = float(shares @ values)

    # Verdicts that meet in a cluster are taken to err together.
    together = _correlations(weights, copies)
    down, up = (math.sqrt(reach @ together @ reach) for reach in (shares * (values - lower), shares * (upper - values)))
    # The shares are a sample's too, and a cluster that moves them may move the labels' rates the same way.
    by_shares = items @ (values - value) / total
    by_labels = (failures - weights * values) @ (shares / np.maximum(copies @ weights, 1e-300))
    of_shares = Z * math.sqrt(copies @ by_shares**2)
    link = max(0.0, float(_correlations(np.column_stack([by_shares, by_labels]), copies)[0, 1]))
    down, up = (math.sqrt(side**2 + of_shares**2 + 2 * link * side * of_shares) for side in (down, up))
    return Estimate(value, max(0.0, value - down), min(1.0, value + up))


def _items(tally: Tally) -> Floats:
    """Among all the items, a labelled one stands only for itself."""
    return _by_verdict(tally, np.where(tally.label == UNLABELLED, tally.weight, tally.count))


def _by_verdict(tally: Tally, values: Floats) -> Floats:
    """Sums in a row for each unit and a column for each verdict."""
    sums = np.bincount(tally.unit * VERDICTS + tally.verdict, values, len(tally.copies) * VERDICTS)
    return sums.astype(float).reshape(-1, VERDICTS)


def _correlations(columns: Floats, copies: Floats) -> Floats:
    """About 0, not about the mean. A column of zeros goes with no other."""
    products = (columns.T * copies) @ columns
    sizes = np.sqrt(products.diagonal())
    sizes = np.where(sizes > 1e-12, sizes, np.inf)
    correlations: Floats = products / np.outer(sizes, sizes)
    np.fill_diagonal(correlations, 1)
    return correlations


def _plain_size(estimate: Estimate) -> float:
    """The number of independent labels whose exact interval, at this rate, is as wide."""
    share, width, size = estimate.value, estimate.upper - estimate.lower, 100.0
    for _ in range(12):
        plain = Rate(share * size, share * size, (1 - share) * size, (1 - share) * size, unseen=1)
        excess = (plain.upper() - plain.lower()) / width
        # A width falls with the square root of the size, and near a rate of 0 with the size itself.
        size *= excess**1.6
        if abs(excess - 1) < 1e-3:
            break
    return size
