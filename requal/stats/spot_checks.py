"""Which pairs people should label, and what their labels say of the change. Neither needs the judge to be fair."""

from dataclasses import replace

import numpy as np

from requal.stats.agreement import Estimate
from requal.stats.changes import PASSED, Pairs, paired_difference
from requal.stats.tally import Floats, Integers

CHANGED_TIMES = 3
"""A pair whose verdict changed is about this many times as likely to be drawn as another, or more."""
CHANGED_LEAST = 0.4
"""The share of a packet that changed verdicts fill, if there are enough of them."""
LEAST_UNCHANGED = 5


def draw_pairs(pairs: Pairs, draws: Floats, size: int) -> tuple[Integers, Floats]:
    """The positions of `size` pairs, by the lowest `draws` in each stratum, and how many pairs each stands for.

    Pairs with the same answer twice need no label. Unchanged verdicts do: a judge can be fooled into missing a break.
    """
    up, down = pairs.even_moves > 0, pairs.even_moves < 0
    strata = [np.flatnonzero(part & ~pairs.same) for part in (up, down, ~up & ~down)]
    ups, downs, others = map(len, strata)
    changed = ups + downs
    share = max(CHANGED_LEAST, CHANGED_TIMES * changed / max(1, CHANGED_TIMES * changed + others))
    unchanged = min(others, max(LEAST_UNCHANGED, size - min(changed, round(size * share))))
    room = min(changed, size - unchanged)
    from_ups = min(ups, room - (downs > 0), max(1, room - downs, round(room * ups / max(1, changed))))
    chosen, weights = [], []
    for members, count in zip(strata, (from_ups, room - from_ups, unchanged), strict=True):
        chosen.append(members[np.argsort(draws[members], kind="stable")[:count]])
        weights.append(np.full(count, len(members) / max(1, count)))
    return np.concatenate(chosen), np.concatenate(weights)


def labelled_difference(labelled: Pairs, weights: Floats, total: int) -> Estimate:
    """Among `total` pairs, of which those that the weights do not stand for have the same answer twice.

    A missing label could be either, so it widens both bounds.
    """
    rest = total - round(float(weights.sum()))
    old, new = (np.append(side, np.full(rest, PASSED)) for side in (labelled.old, labelled.new))
    cluster = np.append(labelled.cluster, labelled.cluster.max() + 1 + np.arange(rest))
    same, weights = np.append(labelled.same, np.ones(rest, dtype=bool)), np.append(weights, np.ones(rest))
    cautious = paired_difference(Pairs(old, new, same, cluster), weights)
    return replace(cautious, upper=-paired_difference(Pairs(new, old, same, cluster), weights).lower)
