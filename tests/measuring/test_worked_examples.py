"""Constructed cases with known answers, through `compare`."""

import pytest

from requal.labels.sizing import bound
from requal.stats.rates import Rate
from support.tables import compared, rows_of


def counts(measure):
    return measure.numerator, measure.denominator


@pytest.mark.parametrize(
    ("missed", "agreement", "kappa", "false_pass"), [(36, 0.40, 0, 1.0), (18, 0.70, 0.444, 0.5), (0, 1.0, 1.0, 0)]
)
def test_agreement_is_not_enough(tmp_path, missed, agreement, kappa, false_pass):
    rows = rows_of({("pass", "pass"): 24, ("fail", "pass"): missed, ("fail", "fail"): 36 - missed})
    result = compared(tmp_path, rows).result("judge")
    found = (result.agreement.value, result.kappa.value, result.false_pass.value)
    assert found == pytest.approx((agreement, kappa, false_pass), abs=5e-4)
    assert result.supports["monitoring"] == ("not_qualified" if missed else "qualified")
    if not missed:
        assert (result.agreement.lower, result.false_pass.upper) == pytest.approx((0.940, 0.097), abs=5e-4)
        assert result.kappa.lower < 0.96


def test_labels_that_all_pass_prove_nothing(tmp_path):
    result = compared(tmp_path, rows_of({("pass", "pass"): 60})).result("judge")
    assert (result.kappa.value, result.false_pass.value, result.role) == (None, None, "exploration")
    assert result.kappa.reason and result.false_pass.reason


def test_three_denominators(tmp_path):
    english = {("fail", "fail"): 28, ("pass", "fail"): 6, ("pass", "pass"): 70, ("fail", "abstain"): 8}
    rows = rows_of(english, language="en") + rows_of({("fail", "pass"): 4, ("pass", "abstain"): 4}, language="tr")
    audit = compared(tmp_path, rows, slices="language")
    result = audit.result("judge")
    expected = {
        "false_pass": (4, 32),
        "escape": (4, 40),
        "contamination": (4, 74),
        "false_block": (6, 76),
        "recall": (28, 32),
        "coverage": (108, 120),
        "automatic_acceptance": (74, 120),
        "review_load": (46, 120),
    }
    assert {name: counts(getattr(result, name)) for name in expected} == expected
    assert result.confusion["fail"] == {"fail": 28, "pass": 4, "abstain": 8, "error": 0}
    assert audit.result("judge", slice={"language": "en"}).false_pass.upper > 0.12
    assert audit.result("judge", slice={"language": "tr"}).role == "exploration"
    assert result.supports["monitoring"] == "not_qualified"


@pytest.mark.parametrize(("failures", "points"), [(24, 20), (96, 10)])
def test_sizing_near_a_half(tmp_path, failures, points):
    rate = compared(tmp_path, rows_of({("fail", "pass"): failures // 2, ("fail", "fail"): failures // 2}))
    measure = rate.result("judge").false_pass
    assert 100 * (measure.upper - measure.lower) / 2 == pytest.approx(points, abs=1)


def test_sizing_with_no_error():
    def one_sided(n):
        return Rate(0, 0, n, n, 1).upper(0.05)

    assert one_sided(30) == pytest.approx(0.095, abs=5e-4)
    assert one_sided(299) < 0.01 < one_sided(298)
    assert bound(72) <= 0.05 < bound(71)


@pytest.mark.parametrize("size", [1, 3])
def test_copies_narrow_no_interval_and_win_no_role(tmp_path, size):
    rows = rows_of({("pass", "pass"): 9 * size, ("fail", "fail"): 4 * size, ("fail", "pass"): 1})
    rows = [row | {"question": number} for number, row in enumerate(rows)]
    once = compared(tmp_path, rows, cluster="question").result("judge")
    copied = compared(tmp_path, rows * 10, cluster="question").result("judge")
    for name in ("false_pass", "false_block", "coverage", "kappa"):
        assert getattr(copied, name).upper == pytest.approx(getattr(once, name).upper)
        assert getattr(copied, name).lower == pytest.approx(getattr(once, name).lower)
    assert copied.agreement.lower <= once.agreement.lower
    assert copied.supports == once.supports
    assert copied.supports["monitoring"] == "inconclusive"


def test_scope(tmp_path):
    english = {("pass", "pass"): 112, ("fail", "fail"): 72, ("fail", "pass"): 8, ("pass", "fail"): 8}
    rows = rows_of(english, language="en", criterion="tone")
    rows += rows_of({("pass", "pass"): 3, ("fail", "fail"): 2}, language="tr", criterion="tone")
    rows += rows_of({("", "pass"): 50}, language="en", criterion="facts")
    audit = compared(tmp_path, rows, slices="language", criterion="criterion")
    assert audit.result("judge", "tone", {"language": "en"}).agreement.value == pytest.approx(0.92)
    assert audit.result("judge", "tone", {"language": "en"}).role == "monitoring"
    assert audit.result("judge", "tone", {"language": "tr"}).role == "exploration"
    assert audit.result("judge", "facts").role == "exploration"
    assert "Monitoring is not proven on language=tr." in audit.answers[0].details


def test_a_ninety_percent_judge_reverses_a_ranking(tmp_path):
    rows = []
    for task in range(100):
        rows.append({"task": task, "system": "A", "label": task >= 10, "judge": task >= 10 and task < 90})
        rows.append({"task": task, "system": "B", "label": task >= 20, "judge": task >= 10})
    audit = compared(tmp_path, rows, system="system", cluster="task")
    (ranking,) = audit.rankings
    assert audit.result("judge").agreement.value == pytest.approx(0.90)
    assert [(s.system, s.by_labels, s.by_judge) for s in ranking.systems] == [("A", 0.9, 0.8), ("B", 0.8, 0.9)]
    assert (ranking.pairs, ranking.reversed, ranking.separated, ranking.requirement.status) == (1, 1, 1, "failed")
    assert (ranking.top_by_labels, ranking.top_by_judge, ranking.kendall_tau.value) == ("A", "B", -1)


def test_failing_together(tmp_path):
    rows = rows_of({("fail", "pass"): 8, ("fail", "fail"): 12, ("pass", "fail"): 2, ("pass", "pass"): 78})
    audit = compared(tmp_path, rows)
    (habits,) = audit.habits
    assert audit.result("judge").agreement.value == pytest.approx(0.90)
    assert counts(audit.result("judge").contamination) == (8, 86)
    found = (habits.error_given_failure.value, habits.error_given_pass.value, habits.error_phi.value)
    assert found == pytest.approx((0.40, 0.025, 0.5))
