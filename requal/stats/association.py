"""How strongly two things go together."""

import math

import numpy as np
import scipy

from requal.stats.agreement import Estimate
from requal.stats.rates import REPORTED_ALPHA
from requal.stats.tally import Floats


def correlation_interval(value: float | None, clusters: int) -> Estimate | None:
    """Fisher's interval, counting each cluster as one observation. None if the correlation is undefined."""
    if value is None or math.isnan(value):
        return None
    if clusters <= 3:
        return Estimate(value, -1.0, 1.0)
    centre = math.atanh(max(-0.999999, min(0.999999, value)))
    reach = float(scipy.special.ndtri(1 - REPORTED_ALPHA)) / math.sqrt(clusters - 3)
    return Estimate(value, min(value, math.tanh(centre - reach)), max(value, math.tanh(centre + reach)))


def cramers_v(table: Floats) -> tuple[float, float]:
    """Cramér's V of a table of counts with no empty row or column, and the p-value of independence."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    chi_squared = float(((table - expected) ** 2 / expected).sum())
    rows, columns = table.shape
    strength = math.sqrt(chi_squared / table.sum() / (min(rows, columns) - 1))
    return strength, float(scipy.special.chdtrc((rows - 1) * (columns - 1), chi_squared))
