"""The forecast of what more labels will bring. `make rate-simulation` checks its calibration in full."""

import os

import numpy as np
import pytest

import requal
from requal.authority.requirements.grounds import JudgeContext
from requal.authority.roles import Decider
from support.projects import command, write_csv
from support.simulation import POLICY, Items, figures

HISTORIES = int(os.environ.get("FORECAST_HISTORIES", "60"))


def table(tmp_path, *, caught, missed, good):
    cells = [("fail", "fail")] * caught + [("fail", "pass")] * missed + [("pass", "pass")] * good
    return write_csv(tmp_path / "t.csv", [{"label": label, "judge": verdict} for label, verdict in cells])


def told(path):
    decision = requal.compare(path, label="label", judges="judge").results[0].decisions["monitoring"]
    return decision, command("compare", path, "--label", "label", "--judge", "judge").stdout


@pytest.mark.parametrize(("caught", "missed", "good"), [(3, 1, 46), (6, 2, 92)])
def test_with_few_failures_it_names_a_next_step_and_no_chance(tmp_path, caught, missed, good):
    decision, text = told(table(tmp_path, caught=caught, missed=missed, good=good))
    assert decision.forecast.chance is None and 50 <= decision.more_labels <= 100
    assert f"too early to say if it will qualify. Add about {decision.more_labels} labels" in text


def test_it_gives_the_chance_the_odds_and_what_a_better_judge_would_need(tmp_path):
    decision, text = told(table(tmp_path, caught=21, missed=3, good=276))
    forecast = decision.forecast
    assert 0.8 < forecast.chance < 0.95
    assert decision.more_labels <= forecast.even_odds < forecast.four_in_five
    assert (forecast.better_false_pass, forecast.better_labels) == (0.02, 200)
    assert "even odds with about" in text and "A judge that passed 2% of failures would need only about" in text


def test_a_judge_that_is_likely_to_fail_is_promised_no_odds(tmp_path):
    decision, text = told(table(tmp_path, caught=12, missed=8, good=100))
    assert decision.forecast.chance < 0.2 and decision.forecast.even_odds is None
    assert decision.more_labels < 300 and "settling it either way" in text


def decided(items, count, looks):
    decider = Decider(POLICY, looks)
    (result,) = decider.decide([figures(items, items.first(count))], {("1", "correct"): JudgeContext()})
    return result.decisions["monitoring"], {key: look for key, (_, look) in decider.taken.items()}


def test_it_comes_true_as_often_as_it_says(monkeypatch):
    """Judges of every quality are forecast from 200 labels, then given the labels named and decided again."""
    random, forecasts = np.random.default_rng(0), []
    while len(forecasts) < HISTORIES:
        failures, false_pass, false_block = random.uniform((0.08, 0, 0), (0.25, 0.5, 0.06))
        items = Items.draw(random, 40_200, failures=failures, false_pass=false_pass, false_block=false_block)
        decision, looks = decided(items, 200, {})
        if decision.forecast and decision.forecast.chance is not None:
            forecasts.append((items, looks, decision.forecast))
    monkeypatch.setattr("requal.authority.roles.forecast_role", lambda *grounds: None)

    def check(name, cases, outcomes=("qualified",)):
        """`cases` are items, looks, the labels to add and the chance promised."""
        came = np.mean([decided(items, 200 + more, looks)[0].outcome in outcomes for items, looks, more, _ in cases])
        promised = np.mean([case[-1] for case in cases])
        print(f"\n{name}: promised {promised:.2f}, came true in {came:.2f} of {len(cases)}")
        assert abs(came - promised) < 0.04 + 2.5 * np.sqrt(promised * (1 - promised) / len(cases))

    check("even odds", [(*case, f.even_odds, 0.5) for *case, f in forecasts if f.even_odds])
    check("four in five", [(*case, f.four_in_five, 0.8) for *case, f in forecasts if f.four_in_five])
    settled = [(*case, f.next_labels, 0.5) for *case, f in forecasts if f.next_labels]
    check("settled", settled, ("qualified", "not_qualified"))
    check("a low chance", [(*case, 40_000, f.chance) for *case, f in forecasts if f.chance < 0.5])
    check("a high chance", [(*case, 40_000, f.chance) for *case, f in forecasts if f.chance >= 0.5])
