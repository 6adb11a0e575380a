"""Item-level rows from counts, and `compare` on them."""

import numpy as np

import requal
from requal.stats.tally import Tally
from support.projects import write_csv


def rows_of(counts, **columns):
    """`counts` maps (label, verdict) to how many rows have them."""
    return [{"label": label, "judge": verdict} | columns for (label, verdict), n in counts.items() for _ in range(n)]


def compared(folder, rows, **options):
    return requal.compare(write_csv(folder / "rows.csv", rows), **{"label": "label", "judges": "judge"} | options)


def tally_of(label, verdict, cluster=None, weight=None, max_weight=None):
    """Each item as an entry of its own."""
    ones = np.ones(len(label))
    weight = ones if weight is None else weight
    unit = np.arange(len(label)) if cluster is None else cluster
    rows = {"unit": unit, "label": label, "verdict": verdict, "count": ones, "weight": weight, "copies": ones}
    return Tally.of(rows, max_weight or weight.max())


def counts(measure):
    return measure.numerator, measure.denominator
