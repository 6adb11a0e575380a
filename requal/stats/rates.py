"""Intervals for a rate measured on weighted, clustered items."""

import math
from dataclasses import dataclass, replace

import scipy

REPORTED_ALPHA = 0.025
"""One side of a two-sided 95% interval."""


@dataclass(frozen=True)
class Rate:
    """Sums over clusters of the weighted events and non-events, and of their squares.

    `unseen` is the weight of one more cluster that the sample could have missed. `wilson` asks for the
    Wilson interval, and is only right for independent items of weight 1.
    """

    events: float
    events_squared: float
    others: float
    others_squared: float
    unseen: float
    wilson: bool = False

    @property
    def value(self) -> float:
        return self.events / (self.events + self.others)

    def upper(self, alpha: float = REPORTED_ALPHA) -> float:
        """The one-sided bound. For independent, equally weighted items it is Clopper and Pearson's.

        Events and non-events are each taken as a gamma variable with the sample's mean and variance, after
        adding one unseen event, so their ratio has an F distribution.
        """
        if self.others == 0:
            return 1.0
        if self.wilson:
            return _wilson_upper(self.events, self.events + self.others, alpha)
        events, squared = self.events + self.unseen, self.events_squared + self.unseen**2
        quantile = scipy.special.fdtri(2 * events**2 / squared, 2 * self.others**2 / self.others_squared, 1 - alpha)
        odds = events / self.others * float(quantile)
        return odds / (1 + odds) if math.isfinite(odds) else 1.0

    def lower(self, alpha: float = REPORTED_ALPHA) -> float:
        return 1 - self.complement().upper(alpha)

    def complement(self) -> "Rate":
        return Rate(self.others, self.others_squared, self.events, self.events_squared, self.unseen, self.wilson)

    def grown(self, factor: float) -> "Rate":
        """As it would be with `factor` times as many clusters like these."""
        sums = (self.events, self.events_squared, self.others, self.others_squared)
        events, events_squared, others, others_squared = (factor * total for total in sums)
        return Rate(events, events_squared, others, others_squared, self.unseen, self.wilson)

    def without_events(self) -> "Rate":
        """As it would be, at best, had every event been a non-event."""
        others, squared = self.events + self.others, self.events_squared + self.others_squared
        return replace(self, events=0, events_squared=0, others=others, others_squared=squared)


def _wilson_upper(events: float, n: float, alpha: float) -> float:
    z = float(scipy.special.ndtri(1 - alpha))
    return (events + z**2 / 2 + z * math.sqrt(events * (n - events) / n + z**2 / 4)) / (n + z**2)
