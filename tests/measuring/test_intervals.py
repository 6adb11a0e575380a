"""Seeded simulations: intervals hold the truth, and are no wider than that needs."""

import numpy as np
import pytest
from scipy.stats import binomtest, kendalltau

from requal.stats.agreement import kappa, nominal_distances
from requal.stats.ranking import TaskScores, kendall_tau, separation
from support.tables import compared, tally_of

RUNS = 1000


def false_pass(tally):
    return tally.rate(tally.verdict == 1, tally.label == 0)


@pytest.mark.parametrize(("events", "n"), [(0, 1), (0, 36), (1, 7), (18, 36), (181, 1074), (50, 50)])
@pytest.mark.parametrize("weight", [1.0, 7.5])
def test_independent_equally_weighted_items_give_clopper_pearson(events, n, weight):
    verdicts = (np.arange(n) < events).astype(int)
    rate = false_pass(tally_of(np.zeros(n, int), verdicts, weight=np.full(n, weight)))
    assert (rate.lower(), rate.upper()) == pytest.approx(tuple(binomtest(events, n).proportion_ci()), abs=1e-9)


def clustered(random):
    """Questions differ widely in how often they fool the judge."""
    sizes = random.integers(1, 12, 80)
    cluster = np.repeat(np.arange(80), sizes)
    passed = random.random(len(cluster)) < random.beta(0.3, 1.7, 80)[cluster]
    return tally_of(np.zeros(len(cluster), int), passed.astype(int), cluster)


def stratified_on_the_verdict(random):
    """The judge's passes are sampled a fifth as often as its fails."""
    passed = random.random(600) < 0.15
    rate = np.where(passed, 0.1, 0.5)
    drawn = random.random(600) < rate
    return tally_of(np.zeros(drawn.sum(), int), passed[drawn].astype(int), weight=1 / rate[drawn], max_weight=10)


@pytest.mark.parametrize("draw", [clustered, stratified_on_the_verdict])
def test_intervals_cover_under_clusters_and_unequal_weights(draw):
    random = np.random.default_rng(1)
    tallies = [draw(random) for _ in range(RUNS)]
    lower, value, upper = np.array([(r.lower(), r.value, r.upper()) for r in map(false_pass, tallies)]).T
    assert (upper < 0.15).mean() <= 0.03
    assert (lower > 0.15).mean() <= 0.03
    assert (upper - lower).mean() < 1.4 * np.ptp(np.quantile(value, [0.025, 0.975]))
    as_independent = [false_pass(tally_of(t.label, t.verdict)).upper() for t in tallies]
    assert (np.array(as_independent) < 0.15).mean() > 0.08


def test_kappas_interval_covers_under_clusters():
    random = np.random.default_rng(2)
    estimates = []
    for _ in range(400):
        cluster = np.repeat(np.arange(100), 4)
        label = (random.random(100) < 0.5)[cluster]
        wrong = random.random(400) < random.choice([0.0, 0.3], 100)[cluster]
        estimates.append(kappa(tally_of(label.astype(int), (label ^ wrong).astype(int), cluster), nominal_distances(2)))
    assert np.mean([e.lower <= 0.7 <= e.upper for e in estimates]) >= 0.94
    assert np.mean([e.upper - e.lower for e in estimates]) < 0.25


@pytest.mark.parametrize("shared", [True, False])
def test_equal_systems_are_seldom_separated_and_unequal_ones_usually(shared):
    random = np.random.default_rng(3)
    task, system = np.repeat(np.arange(200), 2) if shared else np.arange(400), np.tile([0, 1], 200)

    def separated(gap):
        passing = (random.random(400) < 0.6 + gap * system).astype(float)
        return separation(TaskScores(task, system, np.ones(400), passing, 2))[1, 0]

    assert np.mean([separated(0) != 0 for _ in range(300)]) <= 0.07
    assert np.mean([separated(0.2) == 1 for _ in range(50)]) >= 0.9


def test_kendalls_tau_is_scipys():
    random = np.random.default_rng(4)
    task, system = np.repeat(np.arange(20), 7), np.tile(np.arange(7), 20)
    labels, verdicts = (TaskScores(task, system, np.ones(140), random.integers(0, 2, 140) * 1.0, 7) for _ in range(2))
    found = kendall_tau(labels, verdicts)
    assert found.value == pytest.approx(kendalltau(labels.rates(), verdicts.rates()).statistic)
    assert found.lower < found.value < found.upper


@pytest.mark.parametrize("seed", range(4))
def test_counting_in_sql_matches_counting_item_by_item(tmp_path, seed):
    random = np.random.default_rng(seed)
    label, verdict, cluster = random.integers(0, 2, 300), random.integers(0, 4, 300), random.integers(0, 150, 300)
    weight = random.choice([1.0, 2.5, 10.0], 300)
    words = ["fail", "pass", "abstain", ""]
    rows = [
        {"label": words[a], "judge": words[b], "cluster": c, "weight": w}
        for a, b, c, w in zip(label, verdict, cluster, weight, strict=True)
    ]
    result = compared(tmp_path, rows, cluster="cluster", weight="weight").result("judge")
    tally = tally_of(label, verdict, cluster, weight)
    rate, agreement = tally.rate(verdict == 1, (label == 0) & (verdict < 2)), kappa(tally, nominal_distances(2))
    assert (result.false_pass.lower, result.false_pass.upper) == pytest.approx((rate.lower(), rate.upper()))
    assert (result.kappa.value, result.kappa.upper) == pytest.approx((agreement.value, agreement.upper))
    assert result.escape.value == pytest.approx(weight[(label == 0) & (verdict == 1)].sum() / weight[label == 0].sum())
