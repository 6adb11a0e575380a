"""The failure rate against the truth in simulation, against ppi_py, and on public data.

`make rate-simulation` runs the simulation in full, and prints its figures.
"""

import os
from itertools import product

import numpy as np
import pytest

from requal.stats.prediction_powered import UNLABELLED, failure_rate
from requal.stats.tally import Tally
from support.products import DESIGNS, JUDGES, Product
from support.projects import read_csv

RUNS = int(os.environ.get("RATE_RUNS", "12"))
"""For each setting. Too few for one setting's coverage to show, so that is checked only in full."""


def from_labels(tally):
    return tally.rate(tally.label == 0, tally.label < 2)


@pytest.mark.parametrize("design", DESIGNS)
def test_it_covers_the_truth_and_is_no_wider_than_the_labels_alone(design):
    for judge in JUDGES:
        covered, widths = [], []
        for labels, truth in product((50, 100, 500), (0.03, 0.1, 0.3)):
            pairs = [
                (failure_rate(t).estimate, from_labels(t)) for t in Product(labels, truth, judge, design).tallies(RUNS)
            ]
            covered.append(np.mean([rate.lower <= truth <= rate.upper for rate, _ in pairs]))
            widths.append(sum(r.upper - r.lower for r, _ in pairs) / sum(a.upper() - a.lower() for _, a in pairs))
        print(f"\n{design}, {judge}: least coverage {min(covered):.3f}, width {min(widths):.2f} to {max(widths):.2f}")
        assert (min(covered) if RUNS >= 500 else np.mean(covered)) >= 0.93
        assert max(widths) < 1.15
        assert judge != "good" or min(widths) < 0.8


def plain_tally(labels, verdicts):
    cells, copies = np.unique(3 * labels + verdicts, return_counts=True)
    ones = np.ones(len(cells))
    return Tally(np.arange(len(cells)), cells // 3, cells % 3, ones, ones, copies.astype(float), 1)


# Labelled items as caught, missed, blocked and rightly passed; the judge's fails and passes among the unlabelled; and
# what ppi_py 0.2.3's ppi_mean_pointestimate and ppi_mean_ci give at alpha=0.05, with their own choice of lambda.
PPI_PY = [
    ((18, 4, 6, 72), (230, 670), (0.2294, 0.1699, 0.2889)),
    ((25, 10, 8, 157), (300, 1700), (0.1648, 0.1248, 0.2048)),
    ((120, 30, 20, 330), (1500, 3500), (0.3136, 0.2857, 0.3414)),
    ((45, 5, 10, 440), (220, 1780), (0.1000, 0.0827, 0.1173)),
    ((50, 50, 200, 200), (2400, 2600), (0.2000, 0.1649, 0.2351)),
]


@pytest.mark.parametrize(("labelled", "unlabelled", "theirs"), PPI_PY)
def test_it_agrees_with_ppi_py(labelled, unlabelled, theirs):
    labels = np.repeat([0, 0, 1, 1, UNLABELLED, UNLABELLED], labelled + unlabelled)
    ours = failure_rate(plain_tally(labels, np.repeat([0, 1] * 3, labelled + unlabelled))).estimate
    value, lower, upper = theirs
    assert ours.value == pytest.approx(value, abs=0.002)
    assert 1 <= (ours.upper - ours.lower) / (upper - lower) < (1.1 if sum(labelled) >= 500 else 1.3)


def test_on_nq301_a_hundred_labels_are_worth_half_as_many_again(public_data):
    rows, random = read_csv(public_data / "nq301" / "nq301.csv"), np.random.default_rng(0)
    truth = np.array([int(row["human"] == "Yes") for row in rows])
    verdicts = np.array([{"No": 0, "Yes": 1}.get(row["gpt4"], 2) for row in rows])
    rates = [
        failure_rate(plain_tally(np.where(random.permutation(len(rows)) < 100, truth, UNLABELLED), verdicts))
        for _ in range(max(RUNS, 100))
    ]
    worth = np.median([100 * (rate.gain or 1) for rate in rates])
    covered = np.mean([rate.estimate.lower <= 1 - truth.mean() <= rate.estimate.upper for rate in rates])
    print(f"\nnq301: 100 labels are worth {worth:.0f}, with coverage {covered:.3f}")
    assert 150 <= worth <= 190 and covered >= 0.93
