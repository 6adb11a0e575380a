"""The score thresholds of least expected cost."""

import numpy as np

from requal.stats.tally import Floats, Mask

NEVER = 1.01
"""A threshold that no score reaches."""


def cheapest_band(
    scores: Floats, good: Mask, weights: Floats, *, false_pass: float, false_block: float, review: float
) -> tuple[float, float]:
    """`fail_below` and `pass_from`, with a person to see what lies between. Of equal bands, one that passes least."""
    distinct, position = np.unique(scores, return_inverse=True)
    good_below, bad_below = (np.r_[0, np.cumsum(np.bincount(position, weights * side))] for side in (good, ~good))
    below = good_below + bad_below
    # Beside sending every item to review: what it adds to fail all below a cut, and to pass all above one.
    failing = np.round(false_block * good_below - review * below, 9)
    passing = false_pass * (bad_below[-1] - bad_below) - review * (below[-1] - below)
    totals = np.round(np.minimum.accumulate(failing) + passing, 9)
    upper = int(np.flatnonzero(totals == totals.min())[-1])
    lower = int(np.argmin(failing[: upper + 1]))
    return cut_before(distinct, lower) if lower else 0.0, cut_before(distinct, upper)


def cut_before(distinct: Floats, position: int) -> float:
    """A short decimal that parts the scores before `position` from the rest."""
    if position == len(distinct):
        return NEVER
    above = float(distinct[position])
    if position == 0:
        return above
    beneath = float(distinct[position - 1])
    middles = (round((beneath + above) / 2, digits) for digits in range(2, 17))
    return next((middle for middle in middles if beneath < middle < above), above)
