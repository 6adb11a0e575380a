"""Do the labels and a judge put systems in the same order?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from requal.stats.agreement import Estimate
from requal.stats.rates import REPORTED_ALPHA
from requal.stats.tally import Floats, Integers

GROUPS = 400
"""Clusters are pooled into this many independent groups before resampling, so its cost has a ceiling."""
RESAMPLES = 400
MIN_SHARED_TASKS = 10
BLOCK_CELLS = 250_000


@dataclass(frozen=True)
class TaskScores:
    """One entry for each task and system: the weight of its items, and the share of them that pass."""

    task: Integers
    system: Integers
    weight: Floats
    passing: Floats
    systems: int

    def rates(self) -> Floats:
        passed, total = self.grouped
        return np.asarray(passed.sum(axis=0) / total.sum(axis=0))

    @cached_property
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


def separation(scores: TaskScores) -> Floats:
    """[a, b] is 1 or -1 where the interval of a's lead over b excludes 0, else 0.

    The interval is paired on the tasks that both systems answered. Systems that share too few are compared
    on all their tasks, so that having no task in common does not excuse a judge from ranking them.
    """
    shared, lead, variance = _paired(scores)
    apart_lead, apart_variance, apart_tasks = _unpaired(scores)
    paired = shared >= MIN_SHARED_TASKS
    lead, variance = np.where(paired, lead, apart_lead), np.where(paired, variance, apart_variance)
    freedom = np.maximum(np.where(paired, shared, apart_tasks) - 1, 1)
    return np.asarray(
        np.sign(lead) * (np.abs(lead) > scipy.special.stdtrit(freedom, 1 - REPORTED_ALPHA) * np.sqrt(variance))
    )


def kendall_tau(labels: TaskScores, verdicts: TaskScores) -> Estimate | None:
    """Tau-b between the two orders, with a seeded bootstrap over tasks. None if either side is all ties."""
    value = float(_tau(labels.rates(), verdicts.rates()))
    if np.isnan(value):
        return None
    (by_labels, total), (by_judge, _) = labels.grouped, verdicts.grouped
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


def _shared_tasks(scores: TaskScores) -> Iterator[tuple[Floats, Floats]]:
    """Weight and passing as tasks x systems, a block at a time, for the tasks that several systems answered."""
    is_shared = np.bincount(scores.task) > 1
    entries = np.flatnonzero(is_shared[scores.task])
    row = (np.cumsum(is_shared) - 1)[scores.task[entries]]
    height = max(1, BLOCK_CELLS // scores.systems)
    for start in range(0, int(is_shared.sum()), height):
        inside = (row >= start) & (row < start + height)
        block, chosen = np.zeros((2, row[inside].max() - start + 1, scores.systems)), entries[inside]
        block[:, row[inside] - start, scores.system[chosen]] = scores.weight[chosen], scores.passing[chosen]
        yield block[0], block[1]


def _paired(scores: TaskScores) -> tuple[Floats, Floats, Floats]:
    """Each [a, b] sums over the tasks that a and b share, where a task weighs the product of their weights."""
    sums = np.zeros((7, scores.systems, scores.systems))
    for w, x in _shared_tasks(scores):
        present, squared, passed = np.sign(w), w * w, w * x
        factors = [(present, present), (w, w), (squared, squared), (passed, w), (passed * w, squared)]
        factors += [(passed * passed, squared), (passed * w, passed * w)]
        sums += [left.T @ right for left, right in factors]
    shared, total, total_squared, ahead, ahead_squared, own_square, together = sums
    differences_squared = own_square + own_square.T - 2 * together
    with np.errstate(invalid="ignore", divide="ignore"):
        # Half a task won each way (Agresti and Min, 2005) keeps a few unanimous tasks from looking certain.
        typical = total_squared / total
        lead = (ahead - ahead.T) / (total + 2 * typical)
        spread = differences_squared - 2 * lead * (ahead_squared - ahead_squared.T) + lead**2 * total_squared
        return shared, lead, (spread + typical**2) / (total + 2 * typical) ** 2


def _unpaired(scores: TaskScores) -> tuple[Floats, Floats, Floats]:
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
