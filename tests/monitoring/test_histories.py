"""Seeded histories of labelling and rerunning, through the real decisions and grants."""

import numpy as np
import pytest

from requal.authority.granting import CheckStatus, Granting
from requal.authority.requirements.grounds import JudgeContext
from requal.authority.roles import Decider
from requal.config.policy import Policy
from requal.measures.rates import slice_measures
from requal.records.figures import Figures, Support
from requal.scale import Scale
from requal.stats.tally import Tally
from support.monitoring import day

POLICY, SCALE = Policy.default(), Scale.of("pointwise")
NAMES = {"judge": "mini", "judge_version": "1", "criterion": "correct", "design": "pointwise", "slice": {}}


@pytest.fixture(autouse=True)
def without_forecasts(monkeypatch):
    """Forecasting the labels still needed decides nothing, and takes time."""
    monkeypatch.setattr("requal.authority.requirements.forecast.growth_until", lambda settled: None)


def figures_of(counts):
    """From independent items: caught failures, missed failures, blocked passes and passed passes."""
    cells = np.flatnonzero(counts)
    ones = np.ones(len(cells))
    rows = {"unit": cells, "label": cells // 2, "verdict": cells % 2, "count": ones, "weight": ones}
    total, failures = int(counts.sum()), int(counts[:2].sum())
    support = Support(items=total, labelled=total, failures=failures, label_set=str(total))
    return Figures(**NAMES, support=support, **slice_measures(Tally.of(rows | {"copies": counts[cells]}, 1), SCALE))


def first_grant(random, batches, *, false_pass, false_block, failures, runs=1):
    """The number of batches of labels after which monitoring is granted, or None."""
    shares = [1 - false_pass, false_pass, false_block, 1 - false_block] * np.repeat([failures, 1 - failures], 2)
    counts, looks = np.zeros(4, dtype=int), {}
    for number, size in enumerate(batches, 1):
        counts += random.multinomial(size, shares)
        figures, now = figures_of(counts), day(number)
        for _ in range(runs):
            decider = Decider(POLICY, looks)
            (result,) = decider.decide([figures], {("mini", "correct"): JudgeContext()})
            looks |= {key: look for key, (_, look) in decider.taken.items()}
            if Granting(POLICY, now, "run", False).change(None, result, "monitoring", CheckStatus(now), revoked=False):
                return number
    return None


def test_a_judge_just_over_the_limit_is_rarely_granted_however_often_it_is_tried():
    random = np.random.default_rng(0)
    batches = [round(20 * 1.2**step) for step in range(20)]
    judge = {"false_pass": 0.255, "false_block": 0.0, "failures": 0.3}
    granted = [first_grant(random, batches, **judge, runs=2) is not None for _ in range(200)]
    print(f"granted in {sum(granted)} of {len(granted)} histories of {sum(batches)} labels")
    assert np.mean(granted) <= 0.05


def test_a_good_judge_reaches_monitoring_within_half_a_year():
    random = np.random.default_rng(0)
    weeks = [first_grant(random, [150] * 26, false_pass=0.10, false_block=0.02, failures=0.05) for _ in range(200)]
    reached = [week for week in weeks if week]
    print(f"granted in {len(reached)} of {len(weeks)} histories, in a median of {np.median(reached)} weeks")
    assert len(reached) >= 0.8 * len(weeks)
