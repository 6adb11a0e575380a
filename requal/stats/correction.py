"""A pass rate corrected for the judge's known errors (Rogan and Gladen's estimator)."""

import math

import numpy as np

from requal.stats.agreement import Estimate
from requal.stats.rates import Rate

CANDIDATES = np.linspace(0, 1, 2001)


def corrected_pass_rate(passed: Rate, decided: Rate, false_pass: Rate, false_block: Rate) -> Estimate | None:
    """The share of all outputs that are good. `passed` is among the outputs that the judge `decided`.

    Undecided outputs count as bad in the estimate and its lower bound, and as good in the upper bound.
    None if the judge is no better than chance, or if no true rate could give what it passed.
    """
    good = _among_decided(passed, false_pass, false_block)
    if good is None:
        return None
    share, doubt = decided.value, decided.value - decided.lower()
    down = math.hypot(share * (good.value - good.lower), good.value * doubt)
    up = math.hypot(share * (good.upper - good.value), (1 - good.value) * doubt)
    value = share * good.value
    return Estimate(value, max(0.0, value - down), min(1.0, value + 1 - share + up))


def effective(rate: Rate, items: int) -> Rate:
    """The same rate on as many independent items as these are worth (Korn and Graubard's effective size).

    The bound that gates treats a cluster's events and non-events as unrelated, which is safe but wide.
    Their true covariance can be had from the sums only when all items weigh the same.
    """
    total, share = rate.events + rate.others, rate.value
    if not (rate.events and rate.others and math.isclose(total, items)):
        return rate
    together = (rate.unseen * items - rate.events_squared - rate.others_squared) / 2
    spread = (
        (1 - share) ** 2 * rate.events_squared + share**2 * rate.others_squared - 2 * share * (1 - share) * together
    )
    size = items * min(1.0, share * (1 - share) * items / spread) if spread > 0 else items
    return Rate(share * size, share * size, (1 - share) * size, (1 - share) * size, unseen=1)


def _among_decided(passed: Rate, false_pass: Rate, false_block: Rate) -> Estimate | None:
    """The interval holds each true rate under which the judge could have passed as many as it did.

    The doubt in all three rates enters, each by its own interval, added in squares.
    """
    true_pass = false_block.complement()
    if true_pass.value <= false_pass.value:
        return None
    parts = ((CANDIDATES, true_pass), (1 - CANDIDATES, false_pass))
    surplus = passed.value - sum(share * rate.value for share, rate in parts)
    if_less = (passed.value - passed.lower()) ** 2 + sum((share * (r.upper() - r.value)) ** 2 for share, r in parts)
    if_more = (passed.upper() - passed.value) ** 2 + sum((share * (r.value - r.lower())) ** 2 for share, r in parts)
    possible = CANDIDATES[(surplus <= np.sqrt(if_less)) & (-surplus <= np.sqrt(if_more))]
    if not len(possible):
        return None
    value = min(1.0, max(0.0, (passed.value - false_pass.value) / (true_pass.value - false_pass.value)))
    return Estimate(value, min(value, float(possible[0])), max(value, float(possible[-1])))
