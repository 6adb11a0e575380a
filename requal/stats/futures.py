"""What more labels could show of a judge, given the doubt that the present ones leave.

True rates are drawn from what the counts allow, and then the labels to come from those rates. The seed is fixed, so the
same counts always give the same forecast.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import scipy

from requal.stats.rates import REPORTED_ALPHA, Rate
from requal.stats.tally import Floats, Mask

DRAWS = 400
GROWTHS = 1 + np.geomspace(0.02, 200, 64)
"""The labels in all, as multiples of the present ones."""
MISS_PRIOR = (1, 2)
"""Few judges pass nearly every failure. The other rates have counts enough for Jeffreys' prior."""
JEFFREYS = (0.5, 0.5)


@dataclass(frozen=True)
class Shares:
    """A rate as so many independent items, each of `weight`. In the future, there is one for each growth and draw."""

    events: Floats
    size: Floats
    weight: float
    unseen: float
    _answers: dict[tuple[float, float | None], Mask] = field(default_factory=dict)

    @classmethod
    def of(cls, rate: Rate) -> Self:
        total = rate.events + rate.others
        weight = (rate.events_squared + rate.others_squared) / total
        return cls(np.array(rate.events / weight), np.array(total / weight), weight, rate.unseen / weight)

    @property
    def value(self) -> Floats:
        return self.events / self.size

    def is_within(self, limit: float, alpha: float) -> Mask:
        if (limit, alpha) not in self._answers:
            self._answers[limit, alpha] = _rules_out(limit, self.events + self.unseen, self.size - self.events, alpha)
        return self._answers[limit, alpha]

    def is_beyond(self, limit: float) -> Mask:
        if (limit, None) not in self._answers:
            others = self.size - self.events + self.unseen
            self._answers[limit, None] = _rules_out(1 - limit, others, self.events, REPORTED_ALPHA)
        return self._answers[limit, None]

    def grown(self, added: Floats, prior: tuple[float, float], random: "np.random.Generator") -> "Shares":
        """`added` items come from each growth to the next."""
        truth = random.beta(self.events + prior[0], self.size - self.events + prior[1], DRAWS)
        events = random.binomial(added.astype(int), truth).cumsum(axis=0)
        return Shares(self.events + events, self.size + added.cumsum(axis=0), self.weight, self.unseen)


class Futures:
    """A judge's error rates in each future. `disagreement` and `undecided` are the complements of the measures."""

    def __init__(self, false_pass: Rate, false_block: Rate, disagreement: Rate, undecided: Rate) -> None:
        random = np.random.default_rng(0)
        missed, blocked, wrong, left = map(Shares.of, (false_pass, false_block, disagreement, undecided))
        added = _added(missed.size + blocked.size)
        failures = random.binomial(added.astype(int), random.beta(missed.size + 0.5, blocked.size + 0.5, DRAWS))
        self.false_pass = missed = missed.grown(failures.astype(float), MISS_PRIOR, random)
        self.false_block = blocked = blocked.grown(added - failures, JEFFREYS, random)
        self.undecided = left.grown(_added(left.size), JEFFREYS, random)

        bad, good = missed.size * missed.weight, blocked.size * blocked.weight
        prevalence = bad / (bad + good)
        misses, blocks = prevalence * missed.value, (1 - prevalence) * blocked.value
        size, fails = wrong.size * GROWTHS[:, None], prevalence - misses + blocks
        # Wilson's interval, which plain agreement has, adds about half as much as one unseen item would.
        self.disagreement = Shares((misses + blocks) * size, size, 1, 0.5 if disagreement.wilson else wrong.unseen)
        self.kappa = 1 - (misses + blocks) / (prevalence * (1 - fails) + (1 - prevalence) * fails)


def growth_for(outcomes: Mask, chance: float) -> float | None:
    """The least growth at which that share of the futures has the outcome."""
    reached = outcomes.mean(axis=1) >= chance
    return float(GROWTHS[reached.argmax()]) if reached.any() else None


def _added(size: Floats) -> Floats:
    return np.diff(np.rint(size * (GROWTHS - 1)), prepend=0)[:, None]


def _rules_out(limit: float, events: Floats, others: Floats, alpha: float) -> Mask:
    """Whether the upper bound is within the limit, by Paulson's cube-root form of F. The exact one is too slow here."""
    others = np.maximum(others, 1e-9)
    root = np.cbrt(limit * others / (max(1 - limit, 1e-9) * events))
    first, second = 1 / (9 * events), 1 / (9 * others)
    score = ((1 - second) * root - (1 - first)) / np.sqrt(second * root**2 + first)
    return np.asarray(score >= scipy.special.ndtri(1 - alpha))
