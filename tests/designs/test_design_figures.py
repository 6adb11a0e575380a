"""The figures of each design from `compare`, on cases small enough to work out by hand."""

import pytest

from support.projects import command, command_json, write_csv
from support.tables import compared, rows_of

SCORED = [
    {"label": label, "judge": "pass" if score >= 0.5 else "fail", "p": score, "w": weight}
    for label, score, weight in [("pass", 0.9, 3), ("fail", 0.9, 1), ("pass", 0.3, 1), ("fail", 0.1, 5)]
]


def test_calibration_is_weighted_and_a_score_off_the_scale_is_an_error(tmp_path):
    rows = [*SCORED, {"label": "fail", "judge": "fail", "p": 1.7, "w": 10}]
    audit = compared(tmp_path, rows, scores={"judge": "p"}, weight="w")
    (found,) = audit.calibrations
    assert (found.items, found.without, audit.result("judge").error_rate.numerator) == (4, 1, 1)
    assert found.brier.value == pytest.approx((3 * 0.01 + 0.81 + 0.49 + 5 * 0.01) / 10)
    assert found.ece == pytest.approx((4 * 0.15 + 0.7 + 5 * 0.1) / 10)
    assert found.auc.value == pytest.approx((3 * 5.5 + 5) / 24)
    assert [(b.lower, round(b.observed.value, 9)) for b in found.reliability] == [(0.1, 0), (0.3, 1), (0.9, 0.75)]
    curve = [value for point in found.risk_coverage for value in (point.confidence, point.coverage, point.risk)]
    assert curve == pytest.approx([0.9, 9 / 20, 1 / 9, 0.7, 10 / 20, 2 / 10])


def test_ratings_have_level_counts_and_an_off_scale_rating_is_an_error_that_still_ranks(tmp_path):
    rows = rows_of({("1", "1"): 4, ("2", "3"): 2, ("3", "3"): 3, ("1", "0.2"): 1})
    audit = compared(tmp_path, rows, design="ordinal")
    (found,) = audit.ordinals
    assert [(level.labels, level.verdicts) for level in found.levels] == [(4, 4), (2, 0), (3, 5)]
    assert (audit.result("judge").error_rate.numerator, found.spearman.denominator) == (1, 10)
    # Mid-ranks 4, 9 and 14 of 18 answers: four observed pairs at distance 25.
    assert found.alpha.value == pytest.approx(1 - 17 * 100 / (2 * (8 * 2 * 25 + 8 * 8 * 100 + 2 * 8 * 25)))


def test_a_label_off_the_scale_is_refused_with_its_row(tmp_path):
    table = write_csv(tmp_path / "rows.csv", rows_of({("1", "1"): 2, ("7", "3"): 1}))
    result = command("compare", table, "--label", "label", "--judge", "judge", "--design", "ordinal", "--levels", "1-5")
    assert (result.exit_code, 'row 4: "7"' in result.stderr) == (2, True)


def two_judges(only_first, only_second, copies=1):
    counts = {(True, True): 300, (True, False): only_first, (False, True): only_second, (False, False): 10}
    marks = [pair for pair, count in counts.items() for _ in range(count)]
    words = ("pass", "fail")
    return [
        {"q": i, "label": words[i % 2], "a": words[(i + (not a)) % 2], "b": words[(i + (not b)) % 2]}
        for i, (a, b) in enumerate(marks)
        for _ in range(copies)
    ]


@pytest.mark.parametrize(("only_first", "copies", "clear"), [(12, 1, False), (12, 10, False), (40, 1, True)])
def test_the_best_judge_is_called_ahead_only_when_the_same_items_show_it(tmp_path, only_first, copies, clear):
    audit = compared(tmp_path, two_judges(only_first, 8, copies), judges=["b", "a"], cluster="q")
    (choice,) = audit.choices
    (pair,) = choice.comparisons
    assert (pair.first, pair.only_first_right, pair.only_second_right) == ("b", 8 * copies, only_first * copies)
    assert pair.right.value == pytest.approx((8 - only_first) / (318 + only_first))
    assert (pair.right.upper < 0) == clear
    assert choice.caution is None if clear else choice.caution.startswith("a is not clearly ahead of b")
    (overlap,) = audit.overlaps
    assert (overlap.both_wrong.numerator, overlap.second_wrong) == (10 * copies, 18 * copies)


def test_a_judge_gains_nothing_in_a_paired_comparison_by_abstaining(tmp_path):
    rows = [row | {"a": row["a"] if row["q"] < 200 else "abstain"} for row in two_judges(0, 0)]
    (pair,) = compared(tmp_path, rows, judges=["a", "b"]).choices[0].comparisons
    assert (pair.only_second_right, pair.right.upper < 0) == (100, True)


def test_of_many_judges_the_twelve_best_are_compared(tmp_path):
    judges = [f"j{i}" for i in range(14)]
    rows = [row | {name: row["b" if i < 2 else "a"] for i, name in enumerate(judges)} for row in two_judges(40, 8)]
    pairs = compared(tmp_path, rows, judges=judges).choices[0].comparisons
    assert {name for pair in pairs for name in (pair.first, pair.second)} == set(judges[2:])
    assert {(pair.only_first_right, pair.only_second_right) for pair in pairs} == {(0, 0)}


def test_false_passes_and_review_load_at_another_prevalence(tmp_path):
    counts = {("fail", "fail"): 28, ("fail", "pass"): 4, ("fail", "abstain"): 8}
    counts |= {("pass", "fail"): 6, ("pass", "pass"): 70, ("pass", "abstain"): 4}
    words = ("compare", write_csv(tmp_path / "rows.csv", rows_of(counts)), "--label", "label", "--judge", "judge")
    (at,) = command_json(*words, "--prevalence", 0.02)["outlooks"][0]["projections"]
    assert at["false_passes_per_1000"] == pytest.approx(2)
    assert at["review_load"] == pytest.approx(0.02 * 0.9 + 0.98 * 10 / 80)
    assert "At 2% failures, expect 2.0 false passes in 1,000" in command(*words, "--prevalence", 0.02).stdout
    assert "--prevalence 0.05" in command(*words, "--prevalence", 5).stderr
