"""Do the labels and a judge put systems in the same order?"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from requal.stats.agreement import Estimate
from requal.stats.rates import REPORTED_ALPHA
from requal.stats.tally import Floats, Integers

GROUPS = 400
"""Clusters are pooled into this many independent groups before resampling, so its cost has a ceiling."""
RESAMPLES = 400
MIN_SHARED_TASKS = 10


@dataclass(frozen=True)
class Scores:
    """One entry for each task and system: the weight of its items, and the share of them that pass."""

    task: Integers
    system: Integers
    weight: Floats
    passing: Floats
    systems: int

    def rates(self) -> Floats:
        passed, total = self.grouped()
        return np.asarray(passed.sum(axis=0) / total.sum(axis=0))

    def grouped(self) -> tuple[Floats, Floats]:
        """Passing and total weight, as groups x systems."""
        groups = min(GROUPS, int(self.task.max()) + 1)
        cell = self.task % groups * self.systems + self.system
        passed, total = (
            np.bincount(cell, values, groups * self.systems).reshape(groups, -1).astype(float)
            for values in (self.weight * self.passing, self.weight)
        )
        return passed, total


def signs(rates: Floats) -> Floats:
    """[..., a, b] is 1 where system a is ahead of b, and 0 for a tie."""
    return np.sign(np.round(rates[..., :, None] - rates[..., None, :], 12))


def separation(scores: Scores) -> Floats:
    """[a, b] is 1 or -1 where the interval of a's lead over b excludes 0, else 0.

    The interval is paired on the tasks that both systems answered. Systems that share too few are compared
    on all their tasks, so that having no task in common does not excuse a judge from ranking them.
    """
    shared, lead, variance = _paired(scores)
    apart_lead, apart_variance, apart_tasks = _unpaired(scores)
    paired = shared >= MIN_SHARED_TASKS
    lead, variance = np.where(paired, lead, apart_lead), np.where(paired, variance, apart_variance)
    freedom = np.maximum(np.where(paired, shared, apart_tasks) - 1, 1)
    return np.asarray(np.sign(lead) * (np.abs(lead) > stdtrit(freedom, 1 - REPORTED_ALPHA) * np.sqrt(variance)))


def kendall_tau(labels: Scores, verdicts: Scores) -> Estimate | None:
    """Tau-b between the two orders, with a seeded bootstrap over tasks. None if either side is all ties."""
    value = float(_tau(labels.rates(), verdicts.rates()))
    if np.isnan(value):
        return None
    (by_labels, total), (by_judge, _) = labels.grouped(), verdicts.grouped()
    draws = np.random.default_rng(0).multinomial(len(total), np.full(len(total), 1 / len(total)), RESAMPLES)
    with np.errstate(invalid="ignore"):
        batches = [(batch @ by_labels, batch @ by_judge, batch @ total) for batch in np.array_split(draws, 8)]
        resampled = np.concatenate([_tau(first / weight, second / weight) for first, second, weight in batches])
    # A resample that cannot be ranked says nothing for the judge.
    lower = np.quantile(np.nan_to_num(resampled, nan=-1.0), REPORTED_ALPHA)
    upper = np.quantile(np.nan_to_num(resampled, nan=1.0), 1 - REPORTED_ALPHA)
    return Estimate(value, min(value, float(lower)), max(value, float(upper)))


def _tau(first: Floats, second: Floats) -> Floats:
    a, b = np.nan_to_num(signs(first)), np.nan_to_num(signs(second))
    together, of_first, of_second = ((x * y).sum(axis=(-2, -1)) for x, y in ((a, b), (a, a), (b, b)))
    with np.errstate(invalid="ignore"):
        return np.asarray(together / np.sqrt(of_first * of_second))


def _paired(scores: Scores) -> tuple[Floats, Floats, Floats]:
    def cross(left: Floats, right: Floats) -> Floats:
        """[a, b] sums left of a times right of b over their shared tasks."""
        shape = (int(scores.task.max()) + 1, scores.systems)
        first, second = (csr_array((values, (scores.task, scores.system)), shape=shape) for values in (left, right))
        return np.asarray((first.T @ second).toarray())

    w, x = scores.weight, scores.passing
    shared, total, total_squared = cross(np.ones_like(w), np.ones_like(w)), cross(w, w), cross(w**2, w**2)
    ahead, ahead_squared, own_square = cross(w * x, w), cross(w**2 * x, w**2), cross((w * x) ** 2, w**2)
    differences_squared = own_square + own_square.T - 2 * cross(w**2 * x, w**2 * x)
    with np.errstate(invalid="ignore", divide="ignore"):
        # Half a task won each way (Agresti and Min, 2005) keeps a few unanimous tasks from looking certain.
        typical = total_squared / total
        lead = (ahead - ahead.T) / (total + 2 * typical)
        spread = differences_squared - 2 * lead * (ahead_squared - ahead_squared.T) + lead**2 * total_squared
        return shared, lead, (spread + typical**2) / (total + 2 * typical) ** 2


def _unpaired(scores: Scores) -> tuple[Floats, Floats, Floats]:
    def summed(values: Floats) -> Floats:
        return np.bincount(scores.system, values, scores.systems).astype(float)

    w = scores.weight
    # One more pass and one more failure for each system (Agresti and Caffo, 2000).
    typical = summed(w**2) / summed(w)
    total = summed(w) + 2 * typical
    rates = (summed(w * scores.passing) + typical) / total
    variance = (summed((w * (scores.passing - rates[scores.system])) ** 2) + typical**2 / 2) / total**2
    tasks = summed(np.ones_like(w))
    return np.subtract.outer(rates, rates), np.add.outer(variance, variance), np.minimum.outer(tasks, tasks)
