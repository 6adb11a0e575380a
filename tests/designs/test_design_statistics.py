"""The statistics behind the designs, against brute force, scipy and seeded simulations."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, spearmanr

from requal.measures.habits import share_by_cluster
from requal.stats.bands import NEVER, cheapest_band
from requal.stats.correction import corrected_pass_rate, effective
from requal.stats.means import clustered_mean
from requal.stats.ranks import auc, spearman
from support.tables import tally_of


def rate(events, among, cluster=None):
    measure = share_by_cluster(events & among, ~events & among, "", cluster)
    return effective(measure.rate, measure.denominator)


def outputs(rng, n, good_share, errors, size, abstains=0.0):
    """Good, passed, decided and cluster. Half of a cluster's items share its luck."""
    cluster = np.arange(n) // size

    def draws():
        return np.where(rng.random(n) < 0.5, rng.random(n)[cluster], rng.random(n))

    good = draws() < good_share
    passed = np.where(good, draws() >= errors[1], draws() < errors[0])
    return good, passed, rng.random(n) >= abstains * np.where(good, 0.5, 2), cluster


def corrected(rng, labels, items, truth, errors, size, abstains=0.0):
    good, passed, decided, cluster = outputs(rng, labels, 0.65, errors, size, abstains)
    measured = rate(passed, ~good & decided, cluster), rate(~passed, good & decided, cluster)
    _, passed, decided, cluster = outputs(rng, items, truth, errors, size, abstains)
    return corrected_pass_rate(rate(passed, decided, cluster), rate(decided, np.ones(items, bool), cluster), *measured)


@pytest.mark.parametrize(
    ("labels", "items", "truth", "errors", "size"),
    [
        (300, 1000, 0.8, (0.15, 0.1), 1),
        (150, 5000, 0.5, (0.1, 0.1), 1),
        (2000, 100, 0.7, (0.15, 0.05), 1),
        (400, 500, 0.92, (0.2, 0.1), 1),
        (1000, 2000, 0.7, (0.15, 0.1), 5),
        (1800, 1200, 0.7, (0.15, 0.1), 12),
    ],
)
def test_the_corrected_interval_covers_the_truth_and_is_not_much_wider_than_it_must_be(
    labels, items, truth, errors, size
):
    rng = np.random.default_rng(5)
    found = [corrected(rng, labels, items, truth, errors, size) for _ in range(500)]
    coverage = np.mean([bool(e) and e.lower <= truth <= e.upper for e in found])
    spread = np.ptp(np.quantile([e.value for e in found if e], [0.025, 0.975]))
    width = np.mean([e.upper - e.lower for e in found if e]) / spread
    print(f"coverage {coverage:.3f}, width {width:.2f}")
    assert coverage >= 0.93
    assert width <= 1.5


def test_undecided_outputs_widen_the_corrected_interval_upward_and_never_raise_the_estimate():
    rng = np.random.default_rng(6)
    found = [corrected(rng, 600, 1000, 0.7, (0.1, 0.1), 1, abstains=0.15) for _ in range(100)]
    assert np.mean([e.lower <= 0.7 <= e.upper for e in found]) >= 0.93
    assert np.mean([e.value for e in found]) == pytest.approx(0.7 * (1 - 0.075), abs=0.01)


def test_no_correction_is_given_for_a_coin_or_for_a_rate_that_the_errors_cannot_explain():
    def share(k, n=1000):
        return rate(np.arange(n) < k, np.ones(n, bool))

    assert corrected_pass_rate(share(500), share(1000), share(500), share(500)) is None
    assert corrected_pass_rate(share(1000), share(1000), share(100), share(200)) is None
    assert corrected_pass_rate(share(660), share(1000), share(100), share(200)).value == pytest.approx(0.8)


@pytest.mark.parametrize("seed", range(5))
def test_a_weight_counts_as_that_many_copies_in_auc_and_spearman(seed):
    rng = np.random.default_rng(seed)
    good, weight = rng.random(80) < 0.6, rng.integers(1, 4, 80)
    scores, ratings = np.round(rng.random(80) + 0.3 * good, 1), rng.integers(1, 6, 80) + good * 1.0
    found = auc(tally_of(good, good, weight=weight * 1.0), scores, good)
    high, low = (np.repeat(scores[side], weight[side]) for side in (good, ~good))
    assert found.value == pytest.approx(mannwhitneyu(high, low).statistic / len(high) / len(low))
    expected = spearmanr(np.repeat(scores, weight), np.repeat(ratings, weight)).statistic
    assert spearman(scores, ratings, weight * 1.0) == pytest.approx(expected)


def test_the_intervals_of_auc_and_of_a_paired_difference_hold_under_copied_items():
    rng, cluster, hits = np.random.default_rng(7), np.arange(600) // 6, []
    for _ in range(300):
        good = (rng.random(100) < 0.6)[cluster]
        tally = tally_of(good, good, cluster)
        area = auc(tally, rng.normal(size=100)[cluster] + good, good)
        lead = clustered_mean(tally, rng.choice([-1, 0, 1], 100, p=[0.03, 0.87, 0.1])[cluster], tally.everything, -1)
        hits.append([area.lower <= 0.76025 <= area.upper, lead.lower <= 0.07 <= lead.upper])
    assert all(0.93 <= coverage <= 0.995 for coverage in np.mean(hits, axis=0))


@pytest.mark.parametrize("seed", range(20))
def test_no_band_is_cheaper_than_the_one_chosen(seed):
    rng = np.random.default_rng(seed)
    good, weights = rng.random(40) < 0.6, rng.choice([1.0, 2.5], 40)
    scores = np.clip(np.round(rng.normal(0.35 + 0.3 * good, 0.25), 1), 0, 1)
    costs = {"false_pass": rng.choice([1, 10, 100]), "false_block": rng.choice([0.5, 2]), "review": rng.choice([1, 5])}

    def cost(low, high):
        each = np.select(
            [scores < low, scores >= high], [good * costs["false_block"], ~good * costs["false_pass"]], costs["review"]
        )
        return each @ weights

    low, high = cheapest_band(scores, good, weights, **costs)
    assert low <= high
    assert cost(low, high) == pytest.approx(
        min(cost(*b) for b in combinations_with_replacement([*np.unique(scores), NEVER], 2))
    )


def test_thresholds_part_scores_that_differ_only_far_behind_the_point():
    scores, good = np.array([0.99999991, 0.99999993]), np.array([False, True])
    low, high = cheapest_band(scores, good, np.ones(2), false_pass=10, false_block=2, review=1)
    assert scores[0] < low <= high <= scores[1]
