"""Simulations of comparing two versions. `make score-simulation` runs more, for the tables in docs/simulations.md."""

import os

import numpy as np
import pytest
import scipy

from requal.stats.agreement import Estimate
from requal.stats.changes import UNDECIDED, Pairs, corrected_difference, detectable_drop, paired_difference
from requal.stats.rates import Rate
from requal.stats.spot_checks import draw_pairs, labelled_difference

RUNS = int(os.environ.get("SCORE_RUNS", 300))
FALSE_PASS, FALSE_BLOCK, GOOD = 0.15, 0.05, 0.8
KEPT = 1 - FALSE_PASS - FALSE_BLOCK


def versions(rng, items, size, rewritten, drop=0.0):
    """Whether each answer is good, a row for each run. A cluster's answers are redrawn, or broken, together."""
    shape = (RUNS, items // size)
    old = rng.random(shape) < GOOD
    new = np.where(rng.random(shape) < rewritten, rng.random(shape) < GOOD, old) & (rng.random(shape) >= drop / GOOD)
    return old.repeat(size, axis=1), new.repeat(size, axis=1)


def judged(rng, good, abstains=0.0, false_pass=FALSE_PASS):
    passed = rng.random(good.shape) < np.where(good, 1 - FALSE_BLOCK, false_pass)
    return np.where(rng.random(good.shape) < abstains, UNDECIDED, passed.astype(int))


def runs(old, new, size=1):
    cluster = np.arange(old.shape[1]) // size
    return [Pairs(*both, np.zeros(len(cluster), bool), cluster) for both in zip(old, new, strict=True)]


def bounds(estimates):
    return np.array([(one.lower, one.upper) if one else (np.nan, np.nan) for one in estimates]).T


def counted(events, total):
    return Rate(events, events, total - events, total - events, unseen=1)


@pytest.mark.parametrize(
    ("items", "size", "rewritten", "abstains"),
    [(30, 1, 1, 0), (200, 1, 0.1, 0), (200, 1, 1, 0.1), (2000, 1, 0.3, 0), (400, 5, 0.5, 0), (1000, 25, 1, 0.05)],
)
def test_no_true_change_is_seldom_reported_as_one(items, size, rewritten, abstains):
    rng = np.random.default_rng(items + size)
    sides = (judged(rng, good, abstains) for good in versions(rng, items, size, rewritten))
    lower, upper = bounds(map(paired_difference, runs(*sides, size)))
    worse, better = np.mean(upper < 0), np.mean(lower > 0)
    print(f"\n| {items:,} | {size} | {rewritten:.0%} | {abstains:.0%} | {worse:.1%} | {better:.1%} |")
    assert worse <= 0.05 and better <= 0.05


@pytest.mark.parametrize(("items", "size", "drop"), [(200, 1, 0.02), (200, 1, 0.15), (2000, 1, 0.1), (1000, 5, 0.1)])
def test_a_true_drop_is_covered_before_and_after_the_correction(items, size, drop):
    rng = np.random.default_rng(items + size)
    sides = (judged(rng, good) for good in versions(rng, items, size, 0.2, drop))
    differences = list(map(paired_difference, runs(*sides, size)))
    missed, blocked = rng.binomial(80, FALSE_PASS, RUNS), rng.binomial(320, FALSE_BLOCK, RUNS)
    errors = zip(differences, missed, blocked, strict=True)
    corrected = [corrected_difference(one, counted(a, 80), counted(b, 320)) for one, a, b in errors]
    covered = [
        np.mean((lower <= truth) & (truth <= upper))
        for truth, (lower, upper) in ((-drop * KEPT, bounds(differences)), (-drop, bounds(corrected)))
    ]
    print(f"\n| {items:,} | {size} | {100 * drop:.0f} | {covered[0]:.1%} | {covered[1]:.1%} |")
    assert min(covered) >= 0.93
    assert np.mean([one.value for one in corrected]) == pytest.approx(-drop, abs=0.01)


@pytest.mark.parametrize(("items", "size", "rewritten"), [(200, 1, 0), (1000, 1, 0.3), (1000, 5, 0.3)])
def test_the_detectable_drop_is_shown_about_four_times_in_five(items, size, rewritten):
    rng = np.random.default_rng(items + size)
    unchanged = runs(*(good.astype(int) for good in versions(rng, items, size, rewritten)), size)
    drop = np.median([detectable_drop(pairs) for pairs in unchanged])
    dropped = runs(*(good.astype(int) for good in versions(rng, items, size, rewritten, drop)), size)
    shown = np.mean(bounds(map(paired_difference, dropped))[1] < 0)
    print(f"\n| {items:,} | {size} | {100 * drop:.1f} | {shown:.1%} |")
    assert 0.68 <= shown <= 0.93


@pytest.mark.parametrize(
    ("items", "size", "gain", "fooled", "mistaken"),
    [(300, 50, 0, 0.9, 0), (3000, 50, 0, 0.6, 0.05), (3000, 200, 0, 0.9, 0.05), (1000, 200, 0.15, FALSE_PASS, 0)],
)
def test_padding_wins_with_the_judge_and_not_with_the_packet(items, size, gain, fooled, mistaken):
    rng = np.random.default_rng(items + size)
    old = rng.random((RUNS, items)) < GOOD
    new = old | (rng.random(old.shape) < gain / (1 - GOOD))
    by_judge = runs(judged(rng, old), judged(rng, new, false_pass=fooled))
    labels = runs(*((good ^ (rng.random(good.shape) < mistaken)).astype(int) for good in (old, new)))
    by_labels = []
    for verdicts, truth in zip(by_judge, labels, strict=True):
        chosen, weights = draw_pairs(verdicts, rng.random(items), size)
        by_labels.append(labelled_difference(truth.only(chosen), weights, items))
    (judge_lower, _), (lower, upper) = bounds(map(paired_difference, by_judge)), bounds(by_labels)
    wins, covered = (np.mean(judge_lower > 0), np.mean(lower > 0)), np.mean((lower <= gain) & (gain <= upper))
    case = f"{items:,} | {size} | {100 * gain:.0f} | {fooled:.0%} | {mistaken:.0%}"
    print(f"\n| {case} | {wins[0]:.1%} | {wins[1]:.1%} | {covered:.1%} | {50 * np.mean(upper - lower):.0f} |")
    assert wins[0] > 0.9 and covered >= 0.93
    assert wins[1] > 0.9 if gain else wins[1] <= 0.025
    assert np.mean([one.value for one in by_labels]) == pytest.approx(gain, abs=0.015)


def test_no_change_at_all_rules_out_only_what_the_exact_bound_does():
    ones = np.ones(200, int)
    limit = scipy.stats.binomtest(0, 200).proportion_ci().high
    assert vars(paired_difference(runs(ones[None], ones[None])[0])) == pytest.approx(vars(Estimate(0, -limit, limit)))


def test_losing_a_verdict_never_helps_the_new_version():
    rng = np.random.default_rng(0)
    for pairs in runs(*rng.integers(-1, 2, (2, 200, 40)), size=2):
        side, position = rng.integers(2), rng.integers(40)
        sides = [pairs.old.copy(), pairs.new.copy()]
        sides[side][position] = UNDECIDED
        blinded = Pairs(*sides, pairs.same, pairs.cluster)
        assert blinded.worst_moves.sum() <= pairs.worst_moves.sum() and blinded.fixed.sum() <= pairs.fixed.sum()
        assert paired_difference(blinded).lower <= min(blinded.worst_moves.mean(), pairs.moves.mean())


def test_a_packet_has_its_size_and_stands_for_every_pair_that_differs():
    rng = np.random.default_rng(1)
    for _ in range(500):
        items, size = rng.integers(1, 300), rng.integers(10, 80)
        old, new = (rng.random((2, items)) < rng.random((2, 1)) ** 3).astype(int)
        pairs = Pairs(old, new, rng.random(items) < rng.choice([0, 0.5, 1]), np.arange(items))
        chosen, weights = draw_pairs(pairs, rng.random(items), size)
        assert len(set(chosen)) == min(size, (~pairs.same).sum()) and not pairs.same[chosen].any()
        assert weights.sum() == pytest.approx((~pairs.same).sum())
        assert weights @ pairs.moves[chosen] == pytest.approx(pairs.moves[~pairs.same].sum())


def test_labels_on_every_pair_that_differs_say_what_a_flawless_judge_would():
    old, new = np.ones((2, 200), int)
    old[:28], new[28:30] = 0, 0
    pairs = Pairs(old, new, np.arange(200) >= 40, np.arange(200))
    chosen, weights = draw_pairs(pairs, np.linspace(0, 1, 200), 50)
    assert vars(labelled_difference(pairs.only(chosen), weights, 200)) == pytest.approx(vars(paired_difference(pairs)))
