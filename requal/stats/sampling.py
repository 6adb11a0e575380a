"""Inclusion probabilities for a stratified sample that can be topped up."""

from collections.abc import Sequence

import numpy as np

from requal.stats.tally import Floats, Integers, Mask

HIGH_RISK_IN_FULL = 300
LEAST_PER_STRATUM = 5


def requested_rates(draws: Floats, rates: Floats, requests: Sequence[tuple[Mask, int]]) -> Floats:
    """The rates that add just the items asked for."""
    rates = rates.copy()
    for part, size in requests:
        waiting = np.sort(draws[part & (draws >= rates)])
        rates[part] = np.maximum(rates[part], waiting[size] if size < len(waiting) else 1.0)
    return rates


def raised_rates(
    draws: Floats, rates: Floats, strata: Integers, high_risk: Mask, requests: Sequence[tuple[Mask, int]]
) -> Floats:
    """Each item's rate after a round. An item is selected when its permanent draw is below its rate.

    Each request adds that many items from its part, at one rate for all strata: sampling a judge's fails more
    heavily would find more failures, but widen the bound on false passes. Small strata and high-risk items
    come on top. No rate falls, so earlier labels stay valid, and none stays 0.
    """
    rates = requested_rates(draws, rates, requests)
    total = sum(size for _, size in requests)
    if (rates == 0).any():
        rates[rates == 0] = min(1.0, max(total, 1) / len(rates))

    sizes = np.bincount(strata)
    floor = np.minimum(1.0, min(LEAST_PER_STRATUM, total / (2 * len(sizes))) / sizes[strata])
    if high_risk.any():
        least = min(1.0, max(HIGH_RISK_IN_FULL / high_risk.sum(), rates.max()))
        floor = np.where(high_risk, least, np.minimum(floor, least))
    return np.asarray(np.maximum(rates, floor))
