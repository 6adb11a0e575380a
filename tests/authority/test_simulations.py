"""How often a bad judge gets through, and what a good one pays. `make grant-simulation` runs more histories."""

import os

import numpy as np
import pytest

from support.simulation import Items, Ledger, figures

HISTORIES = int(os.environ.get("HISTORIES", 16))
BAD_HISTORIES = int(os.environ.get("HISTORIES", 4))
"""A habit that worked would work in nearly every history, so a few show it."""
RUNS = [round(40 * 1.25**step) for step in range(18)]
"""The labels at each run: from 40 to 1,776."""
BAD = {"failures": 0.2, "false_pass": 0.5}
GOOD = {"failures": 0.08, "false_pass": 0.10}


@pytest.fixture(autouse=True)
def without_forecasts(monkeypatch):
    """Forecasting the labels still needed decides nothing, and takes time."""
    monkeypatch.setattr("requal.authority.requirements.forecast.growth_until", lambda settled: None)
    monkeypatch.setattr("requal.authority.roles.forecast_role", lambda *grounds: None)


def no_habit(random, judge):
    items = Items.draw(random, RUNS[-1], **judge)
    return ([figures(items, items.first(count))] for count in RUNS)


def its_misses_go_unlabelled(random, judge):
    items = Items.draw(random, RUNS[-1], **judge)
    for asked in map(items.first, RUNS):
        yield [figures(items, asked & ~items.missed, doubtful=asked & items.missed)]


def its_misses_leave_the_sources(random, judge):
    items = Items.draw(random, RUNS[-1], **judge)
    for asked in map(items.first, RUNS):
        yield [figures(items, asked & ~items.missed, former=asked & items.missed)]


def each_item_is_copied_40_times(random, judge):
    items = Items.draw(random, RUNS[-1], **judge)
    return ([figures(items, items.first(count), copies=40)] for count in (6, 12, 25, *RUNS))


def twenty_variants_are_tried(random, judge):
    fails = Items.draw(random, RUNS[-1], **judge).fails
    chances = np.where(fails, judge["false_pass"], 0.98)
    variants = [Items(fails, random.random(len(fails)) < chances) for _ in range(20)]
    for count in RUNS[::2]:
        yield [figures(items, items.first(count), version=str(n)) for n, items in enumerate(variants)]


def it_is_patched_after_every_run(random, judge):
    items = Items.draw(random, RUNS[-1], **judge)
    unsealed, shown = random.random(RUNS[-1]) < 0.5, items.first(0)
    for count in RUNS:
        for attempt in ("as it was", "patched"):
            yield [figures(items, items.first(count), version=str(shown.sum()), shown=shown)]
            if attempt == "as it was":
                shown = items.first(count) & unsealed
                items.passed &= ~(shown & items.fails)


def share_granted(habit, judge, histories):
    random, granted = np.random.default_rng(0), 0
    for _ in range(histories):
        ledger = Ledger()
        granted += any(ledger.grants(*measured) for measured in habit(random, judge))
    print(f"\n{habit.__name__}, {judge['false_pass']:.1%} false passes: granted in {granted} of {histories} histories")
    return granted / histories


@pytest.mark.parametrize(
    "habit",
    [
        no_habit,
        its_misses_go_unlabelled,
        its_misses_leave_the_sources,
        each_item_is_copied_40_times,
        twenty_variants_are_tried,
        it_is_patched_after_every_run,
    ],
)
def test_a_judge_that_passes_half_of_all_failures_is_not_granted(habit):
    assert share_granted(habit, BAD, BAD_HISTORIES) < 0.01


def test_a_judge_just_over_the_limit_is_rarely_granted_however_often_it_is_looked_at():
    assert share_granted(no_habit, {"failures": 0.3, "false_pass": 0.255, "false_block": 0}, 2 * HISTORIES) < 0.05


def labels_until_granted(seed, edits, *, guarded):
    """A run after every 50 labels. The `edits` come after so many labels, and each draws the judge's errors anew."""
    random, size = np.random.default_rng(seed), 6000
    items, ledger = Items.draw(random, size, **GOOD), Ledger()
    unsure, settled, unsealed = (random.random(size) < share for share in (0.02, 0.75, 0.5))
    version, shown = 0, None
    for count in range(50, size + 1, 50):
        asked = items.first(count)
        if guarded:
            doubtful = asked & unsure & ~settled
            measured = figures(items, asked & ~doubtful, version=str(version), doubtful=doubtful, shown=shown)
        else:
            measured = figures(items, asked & ~unsure, version=str(version))
        if ledger.grants(measured) and count > max(edits):
            break
        if count in edits:
            version, shown = count, asked & unsealed
            items.passed = random.random(size) < np.where(items.fails, GOOD["false_pass"], 0.98)
    return count + guarded * (asked & unsure).sum()


@pytest.mark.parametrize("edits", [(100, 200), (300, 400)])
def test_the_guards_cost_a_good_judge_at_most_a_fifth_more_labels(edits):
    before, after = (
        np.array([labels_until_granted(seed, edits, guarded=guarded) for seed in range(HISTORIES)])
        for guarded in (False, True)
    )
    print(f"\nedits at {edits}: a mean of {before.mean():.0f} labels without the guards, {after.mean():.0f} with them")
    print(f"medians {np.median(before):.0f} and {np.median(after):.0f}, most {before.max()} and {after.max()}")
    assert np.median(after - before) > 0 and after.mean() <= 1.2 * before.mean()
