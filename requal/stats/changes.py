"""How a pass rate changed, from the same items answered twice."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from requal.stats.agreement import Estimate
from requal.stats.rates import Rate
from requal.stats.tally import Floats, Integers, Mask

PASSED, FAILED, UNDECIDED = 1, 0, -1
SHOWN_FOUR_TIMES_IN_FIVE = 1.96 + 0.84
"""In standard errors: a change this large gives an interval that excludes 0 with a chance of 80%."""
CANDIDATES = np.linspace(-1, 1, 8001)


@dataclass(frozen=True)
class Pairs:
    """Each item's outcome under the old and the new version, and its cluster's number.

    Where the answer is the `same` in both, the product has not changed, whatever could be told of it.
    """

    old: Integers
    new: Integers
    same: Mask
    cluster: Integers

    def __len__(self) -> int:
        return len(self.old)

    def only(self, chosen: Mask | Integers) -> Self:
        return type(self)(self.old[chosen], self.new[chosen], self.same[chosen], self.cluster[chosen])

    @property
    def fixed(self) -> Mask:
        return np.asarray((self.old == FAILED) & (self.new == PASSED))

    @property
    def broken(self) -> Mask:
        """An answer that can no longer be passed is broken, even if it could not be failed."""
        return np.asarray((self.old == PASSED) & (self.new != PASSED))

    @property
    def undecided(self) -> Mask:
        return np.asarray((self.old == UNDECIDED) | (self.new == UNDECIDED))

    @property
    def moves(self) -> Floats:
        return np.asarray(self.fixed.astype(float) - self.broken)

    @property
    def worst_moves(self) -> Floats:
        """As if each undecided old answer were good, and each undecided new one bad."""
        moves = (self.new == PASSED).astype(float) - (self.old != FAILED)
        return np.where(self.same & (self.old == self.new), 0.0, moves)

    @property
    def even_moves(self) -> Floats:
        """Undecided is no pass on either side, so a judge that abstains at random shows no drop."""
        return np.asarray((self.new == PASSED).astype(float) - (self.old == PASSED))


def paired_difference(pairs: Pairs, weights: Floats | None = None) -> Estimate:
    """The new pass rate less the old. An undecided item is never a gain, and at its worst in the lower bound."""
    weights = np.ones(len(pairs)) if weights is None else weights
    cluster = np.unique(pairs.cluster, return_inverse=True)[1]
    value = float(weights @ pairs.moves / weights.sum())
    lower = _lower_bound(pairs.worst_moves, cluster, weights)
    upper = -_lower_bound(-pairs.even_moves, cluster, weights)
    return Estimate(value, min(value, lower), max(value, upper))


def detectable_drop(pairs: Pairs) -> float | None:
    """The least drop that these pairs would show four times in five. None if even the largest could go unseen.

    The items that a drop breaks add to the spread. They are taken to break a whole cluster at a time.
    """
    cluster = np.unique(pairs.cluster, return_inverse=True)[1]
    sizes, sums, n = np.bincount(cluster), np.bincount(cluster, pairs.even_moves), len(pairs)
    variance = float(((sums - sizes * sums.sum() / n) ** 2).sum()) / n**2
    half = SHOWN_FOUR_TIMES_IN_FIVE**2 * float(sizes @ sizes) / n**2 / 2
    drop = half + math.sqrt(half**2 + SHOWN_FOUR_TIMES_IN_FIVE**2 * variance)
    return drop if drop < 1 else None


def corrected_difference(judged: Estimate, false_pass: Rate, false_block: Rate) -> Estimate | None:
    """A judge that errs alike on both versions shrinks their difference by 1 - false pass - false block.

    The interval holds each true difference that could have shrunk to the judged one (Fieller's way). None if the
    judge is no better than chance, or no true difference could have.
    """
    errors = (false_pass, false_block)
    kept = 1 - sum(rate.value for rate in errors)
    if kept <= 0:
        return None
    less = math.hypot(*(rate.upper() - rate.value for rate in errors))
    more = math.hypot(*(rate.value - rate.lower() for rate in errors))
    surplus = judged.value - CANDIDATES * kept
    if_less = np.hypot(judged.value - judged.lower, CANDIDATES * np.where(CANDIDATES > 0, more, less))
    if_more = np.hypot(judged.upper - judged.value, CANDIDATES * np.where(CANDIDATES > 0, less, more))
    possible = CANDIDATES[(surplus <= if_less) & (-surplus <= if_more)]
    if not len(possible):
        return None
    value, step = min(1.0, max(-1.0, judged.value / kept)), CANDIDATES[1] - CANDIDATES[0]
    lower, upper = max(-1.0, float(possible[0] - step)), min(1.0, float(possible[-1] + step))
    return Estimate(value, min(value, lower), max(value, upper))


def _lower_bound(moves: Floats, cluster: Integers, weights: Floats) -> float:
    """Gains less losses, each a rate with its own bounds, added in squares with their correlation (Newcombe's way).

    A normal interval would have no width when nothing changed, and would rule out a drop that it could not have seen.
    """
    counts, sizes, net = (np.bincount(cluster, amounts).astype(float) for amounts in (None, weights, weights * moves))
    unseen = float(weights.max() * (counts @ counts) / counts.sum())
    parts = np.maximum(net, 0), np.maximum(-net, 0)
    gains, losses = (_rate(part, sizes, unseen) for part in parts)
    first, second = (part - sizes * part.sum() / sizes.sum() for part in parts)
    spread = math.sqrt((first @ first) * (second @ second))
    opposed = max(0.0, -float(first @ second) / spread) if spread else 0.0
    fewer, more = gains.value - gains.lower(), losses.upper() - losses.value
    return max(-1.0, gains.value - losses.value - math.sqrt(fewer**2 + more**2 + 2 * opposed * fewer * more))


def _rate(events: Floats, sizes: Floats, unseen: float) -> Rate:
    others = np.maximum(sizes - events, 0)
    return Rate(float(events.sum()), float(events @ events), float(others.sum()), float(others @ others), unseen)
