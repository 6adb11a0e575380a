"""Counts of label against verdict, cluster by cluster."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from requal.stats.rates import Rate

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Tally:
    """One entry for each cell of each unit, where a unit stands for `copies` identical clusters.

    `label` and `verdict` are positions on the scale. `count` items with a total of `weight` are in the cell.
    `max_weight` is the most that any item could weigh, whether or not it was drawn.
    """

    unit: Integers
    label: Integers
    verdict: Integers
    count: Floats
    weight: Floats
    copies: Floats
    max_weight: float

    @classmethod
    def of(cls, rows: Mapping[str, Any], max_weight: float) -> "Tally":
        """From columns with these fields' names, `copies` repeated on each entry of its unit."""
        _, first, unit = np.unique(rows["unit"], return_index=True, return_inverse=True)
        label, verdict = (np.asarray(rows[name], dtype=np.int64) for name in ("label", "verdict"))
        count, weight, copies = (np.asarray(rows[name], dtype=float) for name in ("count", "weight", "copies"))
        return cls(unit, label, verdict, count, weight, copies[first], max_weight)

    def recoded(self, positions: Integers) -> "Tally":
        """On another scale, where old position i is `positions[i]`."""
        return replace(self, label=positions[self.label], verdict=positions[self.verdict])

    def items(self, cells: Mask) -> int:
        return round(float((self.count * self.copies[self.unit])[cells].sum()))

    @property
    def everything(self) -> Mask:
        return np.ones(len(self.unit), dtype=bool)

    def total(self, cells: Mask) -> float:
        """The weight in those cells."""
        return float(self.copies @ self.by_unit(self.weight, cells))

    def clusters(self, cells: Mask) -> int:
        return round(float(self.copies[self.by_unit(self.count, cells) > 0].sum()))

    def by_unit(self, values: Floats, cells: Mask) -> Floats:
        return np.bincount(self.unit, values * cells, len(self.copies)).astype(float)

    def unseen(self, cells: Mask) -> float:
        """The weight of one more cluster, of the size that a typical item's cluster has."""
        sizes = self.by_unit(self.count, cells)
        return self.max_weight * float(self.copies @ sizes**2 / (self.copies @ sizes))

    def rate(self, events: Mask, among: Mask, *, prefer_wilson: bool = False) -> Rate | None:
        """None if nothing is in the denominator."""
        if not among.any():
            return None
        unseen = self.unseen(among) / self.max_weight
        hits, misses = (self.by_unit(self.weight, among & side) / self.max_weight for side in (events, ~events))
        wilson = prefer_wilson and unseen == 1 and bool(np.allclose(self.weight[among], self.max_weight))
        sums = [float(self.copies @ values) for values in (hits, hits**2, misses, misses**2)]
        return Rate(sums[0], sums[1], sums[2], sums[3], unseen, wilson=wilson)
