"""The interval of a difference between two clustered rates."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from requal.stats.agreement import Estimate
from requal.stats.means import difference
from requal.stats.rates import Rate

ClusterCounts = tuple[Sequence[float], Sequence[float]]
"""For each cluster, its events and its chances of one."""


def net_rate(counts: ClusterCounts, less: ClusterCounts = ((), ())) -> Estimate | None:
    """One rate less another.

    The interval takes them as independent. Rates on the same items rise together, so it errs on the wide side.
    """
    first, second = _rate(*counts), _rate(*less)
    if first is None:
        return None
    net = difference(first, second) if second else Estimate(first.value, first.lower(), first.upper())
    # Rounded, so that 3 in 60 is not above a threshold of 0.05.
    return Estimate(*(round(bound, 10) for bound in astuple(net)))


def _rate(events: Sequence[float], chances: Sequence[float]) -> Rate | None:
    hits, sizes = np.asarray(events, dtype=float), np.asarray(chances, dtype=float)
    if not sizes.sum():
        return None
    misses = np.maximum(sizes - hits, 0)
    sums = (hits.sum(), hits @ hits, misses.sum(), misses @ misses, sizes @ sizes / sizes.sum())
    events_sum, events_squared, others, others_squared, unseen = map(float, sums)
    return Rate(events_sum, events_squared, others, others_squared, unseen)
