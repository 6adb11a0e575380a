"""Simulated products: many outputs with a judge's verdicts, of which a few are labelled."""

from dataclasses import dataclass

import numpy as np

from requal.stats.prediction_powered import UNLABELLED
from requal.stats.tally import Tally

JUDGES = {
    "good": (0.05, 0.02, 0, 0),
    "fair": (0.3, 0.1, 0, 0),
    "useless": (0.7, 0.3, 0, 0),
    "evasive": (0.1, 0.05, 0.5, 0.05),
}
"""False pass and false block, then the shares of failures and of good outputs that are left undecided."""
DESIGNS = ("independent", "clusters", "mostly labelled clusters", "weights")


@dataclass(frozen=True)
class Product:
    labels: int
    rate: float
    judge: str
    design: str

    def tallies(self, runs, seed=0):
        """All runs are drawn at once, and alike clusters are counted together as the queries do."""
        rng = np.random.default_rng([seed, self.labels, round(1000 * self.rate)])
        size = 5 if "clusters" in self.design else 1
        items = self.labels * (2 if self.design == "mostly labelled clusters" else 10)
        shape = (runs, items // size, size)

        def luck():
            """In a cluster, seven items in ten share their cluster's luck."""
            return np.where(rng.random(shape) < 0.7, rng.random((*shape[:2], 1)), rng.random(shape))

        false_pass, false_block, *undecided = JUDGES[self.judge]
        fails = luck() < self.rate
        verdict = np.where(luck() < np.where(fails, false_pass, false_block), fails, ~fails).astype(int)
        verdict[rng.random(shape) < np.where(fails, *undecided)] = 2
        if self.design == "weights":  # The judge's fails are drawn three times as often as the rest.
            chance = np.where(verdict == 0, 3.0, 1.0)
            chance *= self.labels / chance.sum(axis=(1, 2), keepdims=True)
            labelled, weight = rng.random(shape) < chance, 1 / chance
        else:
            labelled, weight = np.arange(items).reshape(shape[1:]) < self.labels, np.ones(shape)
        cells = np.where(labelled, ~fails, UNLABELLED) * 3 + verdict
        return (_tally(*run) for run in zip(np.sort(cells), weight[..., 0], strict=True))


def _tally(cells, weights):
    _, first, copies = np.unique(cells @ 12 ** np.arange(cells.shape[1]), return_index=True, return_counts=True)
    unit, (label, verdict) = np.repeat(np.arange(len(first)), cells.shape[1]), np.divmod(cells[first].ravel(), 3)
    weight = np.where(label == UNLABELLED, 1, weights[first][unit])
    return Tally(unit, label, verdict, np.ones(len(unit)), weight, copies.astype(float), weights.max())
