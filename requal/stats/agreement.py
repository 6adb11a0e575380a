"""Agreement beyond chance: Cohen's kappa and Krippendorff's alpha, with intervals over clusters."""

from dataclasses import dataclass

import numpy as np
import scipy

from requal.stats.rates import REPORTED_ALPHA
from requal.stats.tally import Floats, Tally


@dataclass(frozen=True)
class Estimate:
    value: float
    lower: float
    upper: float


def nominal_distances(levels: int) -> Floats:
    return 1 - np.eye(levels)


def quadratic_distances(values: Floats) -> Floats:
    return np.subtract.outer(values, values) ** 2


def kappa(tally: Tally, distances: Floats) -> Estimate | None:
    """Weighted kappa over the cells that both sides decided. None when chance alone would never disagree.

    The variance is a jackknife's over clusters, plus the largest move that one unseen cluster could make.
    Without that, a judge that happened to agree on ten items would get an interval of no width.
    """
    levels = len(distances)
    decided = (tally.label < levels) & (tally.verdict < levels)
    weight = tally.weight * decided
    label, verdict = np.minimum(tally.label, levels - 1), np.minimum(tally.verdict, levels - 1)
    apart = tally.by_unit(weight * distances[label, verdict], decided)
    rows, columns = (
        np.bincount(tally.unit * levels + side, weight, len(tally.copies) * levels).reshape(-1, levels)
        for side in (label, verdict)
    )
    totals = (tally.copies @ apart, tally.copies @ rows, tally.copies @ columns)
    value = float(_kappa(*totals, distances))
    if np.isnan(value):
        return None

    present = rows.sum(axis=1) > 0
    copies = tally.copies[present]
    clusters = copies.sum()
    left_out = _kappa(totals[0] - apart, totals[1] - rows, totals[2] - columns, distances)[present]
    if clusters < 2 or np.isnan(left_out).any():
        return Estimate(value, -1.0, 1.0)
    variance = (clusters - 1) / clusters * (copies @ (left_out - copies @ left_out / clusters) ** 2)

    unseen = tally.unseen(decided)
    one = unseen * np.eye(levels)
    with_unseen = _kappa(totals[0] + unseen * distances, totals[1] + one[:, None], totals[2] + one, distances)
    moves = (max(0.0, value - np.nanmin(with_unseen)), max(0.0, np.nanmax(with_unseen) - value))
    down, up = (
        float(scipy.special.stdtrit(clusters - 1, 1 - REPORTED_ALPHA) * np.sqrt(variance + move**2)) for move in moves
    )
    return Estimate(value, max(min(-1.0, value), value - down), min(1.0, value + up))


def krippendorff_alpha(coincidences: Tally, levels: int, *, ordinal: bool) -> Estimate | None:
    """From a tally of every ordered pair of answers to one item, each weighing 1 / (its answers - 1)."""
    totals = np.bincount(coincidences.label, coincidences.weight * coincidences.copies[coincidences.unit], levels)
    ranks = np.cumsum(totals) - totals / 2
    pooled = kappa(coincidences, quadratic_distances(ranks) if ordinal else nominal_distances(levels))
    if pooled is None:
        return None
    # Alpha differs from kappa on this symmetric table only in drawing chance pairs without replacement.
    shrink = float(1 - 1 / totals.sum())
    return Estimate(*(1 - shrink * (1 - value) for value in (pooled.value, pooled.lower, pooled.upper)))


def _kappa(apart: Floats, rows: Floats, columns: Floats, distances: Floats) -> Floats:
    total = rows.sum(axis=-1)
    by_chance = ((rows @ distances) * columns).sum(axis=-1)
    defined = by_chance > 1e-12 * total**2
    return np.where(defined, 1 - apart * total / np.where(defined, by_chance, 1), np.nan)
