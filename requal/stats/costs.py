"""What a judge's verdicts cost, item by item, and whether one judge costs less than another by more than chance."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from requal.stats.agreement import Estimate
from requal.stats.rates import REPORTED_ALPHA
from requal.stats.tally import Floats, Integers, Mask


@dataclass(frozen=True)
class ItemCosts:
    paid: Floats
    at_stake: Floats
    """What each verdict would cost if it were wrong."""

    @classmethod
    def of(
        cls,
        decided: Mask,
        passed: Mask,
        wrong: Mask,
        high_risk: Mask,
        *,
        false_pass: float,
        false_pass_high_risk: float,
        false_block: float,
        review: float,
    ) -> Self:
        """A person reviews what is not decided. A preference passes one of its two answers, so give it as `passed`."""
        passing = np.where(high_risk, false_pass_high_risk, false_pass)
        at_stake = np.where(decided, np.where(passed, passing, false_block), review)
        return cls(at_stake * (wrong | ~decided), at_stake)


def cost_saving(before: ItemCosts, after: ItemCosts, weights: Floats, clusters: Integers) -> Estimate | None:
    """How much less an item costs `after`, with a paired interval over clusters. None with fewer than two.

    Many small savings can hide a large loss that the sample happened to miss. So the variance includes one more
    item like those on which the two judges differ, which goes as badly as it could.
    """
    distinct, cluster = np.unique(clusters, return_inverse=True)
    if len(distinct) < 2:
        return None
    saved, total = before.paid - after.paid, float(weights.sum())
    value = float(weights @ saved) / total
    deviations = np.bincount(cluster, weights * (saved - value))
    variance = len(distinct) / (len(distinct) - 1) * float(deviations @ deviations)
    differ = (saved != 0) | (before.at_stake != after.at_stake)
    among = differ if differ.any() else ~differ
    quantile = float(scipy.special.stdtrit(len(distinct) - 1, 1 - REPORTED_ALPHA))
    down, up = (
        quantile * math.sqrt(variance + float((weights * side.at_stake)[among].max()) ** 2) / total
        for side in (after, before)
    )
    return Estimate(value, value - down, value + up)
