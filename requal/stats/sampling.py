"""Inclusion probabilities for a stratified sample that can be topped up."""

from collections.abc import Sequence

import numpy as np

from requal.stats.tally import Floats, Integers, Mask

HIGH_RISK_IN_FULL = 300
LEAST_PER_STRATUM = 5
MOST_FAVOUR = 4
"""How many times as likely as any other a favoured item is to be drawn, at most."""


def requested_rates(
    draws: Floats, rates: Floats, requests: Sequence[tuple[Mask, int]], favour: Floats | None = None
) -> Floats:
    """The rates that add just the items asked for, each in proportion to its item's `favour`."""
    rates, favour = rates.copy(), np.ones(len(rates)) if favour is None else favour
    for part, size in requests:
        keys = draws / favour
        waiting = np.sort(keys[part & (draws >= rates)])
        level = waiting[size] if size < len(waiting) else 1.0
        # The item that sets the level stays out, however the product is rounded.
        wanted = np.where(keys == level, draws, np.minimum(1.0, level * favour))
        rates[part] = np.maximum(rates, wanted)[part]
    return rates


def within_reach(draws: Floats, rates: Floats, requests: Sequence[tuple[Mask, int]]) -> Mask:
    """The items that some favour could select. Nothing need be known of the others for every weight to be right."""
    reach = np.zeros(len(draws), dtype=bool)
    for part, size in requests:
        waiting = np.sort(draws[part & (draws >= rates)])
        if size < len(waiting):  # Else all are taken, whatever their favour.
            reach |= part & (draws <= MOST_FAVOUR * waiting[size])
    return reach


def favour_for(wanted: Mask, reach: Mask) -> Floats:
    """As much as leaves the other items half the rate of an even draw, which bounds the largest weight."""
    share = wanted[reach].mean() if reach.any() else 0
    return np.where(wanted & reach, min(MOST_FAVOUR, 1 + 1 / share) if share else 1.0, 1.0)


def raised_rates(
    draws: Floats,
    rates: Floats,
    strata: Integers,
    high_risk: Mask,
    requests: Sequence[tuple[Mask, int]],
    favour: Floats | None = None,
) -> Floats:
    """Each item's rate after a round. An item is selected when its permanent draw is below its rate.

    Each request adds that many items from its part. Without `favour` it is at one rate for all strata: sampling a
    judge's fails more heavily finds more failures, but widens the bound on false passes. Small strata and high-risk
    items come on top. No rate falls, so earlier labels stay valid, and none stays 0.
    """
    rates = requested_rates(draws, rates, requests, favour)
    total = sum(size for _, size in requests)
    if (rates == 0).any():
        rates[rates == 0] = min(1.0, max(total, 1) / len(rates))

    sizes = np.bincount(strata)
    floor = np.minimum(1.0, min(LEAST_PER_STRATUM, total / (2 * len(sizes))) / sizes[strata])
    if high_risk.any():
        least = min(1.0, max(HIGH_RISK_IN_FULL / high_risk.sum(), rates.max()))
        floor = np.where(high_risk, least, np.minimum(floor, least))
    return np.asarray(np.maximum(rates, floor))
