"""What errors share is told only where it stands out, and a gain only where it is more than chance."""

import numpy as np
import pytest
import scipy.stats

from requal.config.policy import Costs, Limits
from requal.measures.evidence import Subject
from requal.measures.trying.answers import Answers, gain
from requal.measures.trying.groups import count_kinds, error_groups
from requal.scale import Scale
from requal.stats.association import excess_p_value

LIMITS = Limits(coverage=0.7, errors=0.02)
WORDS = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]


def answers_of(items, verdicts, judge="mini"):
    """Each item has a `label`, and may have any other column of `tries/answers`."""
    kinds = {("fail", "pass"): "false_pass", ("pass", "fail"): "false_block"}
    scale, rows = Scale.of("pointwise"), []
    for n, (item, verdict) in enumerate(zip(items, verdicts, strict=True)):
        plain = {"case_id": n, "id": f"q{n}", "cluster": n, "weight": 1, "length": 10, "high_risk": False}
        plain |= {"system": None, "notes": None, "slice_values": ["en"]}
        places = {"label_at": scale.outcomes.index(item["label"]), "verdict_at": scale.outcomes.index(verdict)}
        kind = "abstention" if verdict == "abstain" else kinds.get((item["label"], verdict))
        rows.append(plain | item | places | {"kind": kind})
    return Answers(Subject(judge, "correct"), rows, scale, Costs(), max(row["weight"] for row in rows))


def traffic(chance, size):
    """150 items, in clusters that share a topic, a length and a note."""
    shared = [
        {
            "cluster": cluster,
            "slice_values": [f"topic{chance.integers(5)}"],
            "length": int(chance.integers(10, 900)),
            "notes": " ".join(chance.choice(WORDS, 4)),
            "label": "fail" if chance.random() < 0.4 else "pass",
        }
        for cluster in range(150 // size)
    ]
    return [item | {"weight": chance.choice([1, 4])} for item in shared for _ in range(size)]


def judged(chance, items, rate):
    """A judge that errs on whole clusters, each with the chance `rate(item)`."""
    luck = chance.random(len(items))
    flipped = {"pass": "fail", "fail": "pass"}
    return [flipped[item["label"]] if luck[item["cluster"]] < rate(item) else item["label"] for item in items]


def groups_in(runs, size, rate):
    chance = np.random.default_rng(size)
    for _ in range(runs):
        items = traffic(chance, size)
        yield error_groups(answers_of(items, judged(chance, items, rate)), ["topic"])


@pytest.mark.parametrize("size", [1, 5])
def test_errors_that_fall_at_random_are_seldom_given_a_cause(size):
    assert np.mean([bool(groups) for groups in groups_in(150, size, lambda item: 0.25)]) <= 0.05


def test_a_slice_with_most_of_the_errors_is_found():
    runs = groups_in(40, 1, lambda item: 0.7 if item["slice_values"] == ["topic0"] else 0.1)
    assert np.mean([any(group.shared == "in topic=topic0" for group in groups) for groups in runs]) >= 0.75


def test_for_plain_counts_the_test_is_fishers():
    events, inside = np.array([1] * 7 + [0] * 3 + [1] * 5 + [0] * 25, dtype=bool), np.arange(40) < 10
    exact = scipy.stats.fisher_exact([[7, 3], [5, 25]], alternative="greater").pvalue
    assert excess_p_value(events, inside, np.full(40, 3.0), np.arange(40)) == pytest.approx(exact)


def test_a_slice_that_merely_holds_the_failures_does_not_stand_out():
    items = [{"label": "fail" if n < 40 or n % 10 == 0 else "pass", "slice_values": [f"t{n < 40}"]} for n in range(200)]
    verdicts = ["pass" if n % 20 < 10 else item["label"] for n, item in enumerate(items)]
    assert error_groups(answers_of(items, verdicts), ["topic"]) == []


def test_words_that_come_together_are_told_once_and_having_a_note_is_no_cause():
    notes = ["Wrong currency symbol"] * 10 + ["Wrong total"] * 20 + [None] * 60
    items = [{"label": "fail", "notes": note} for note in notes]
    (group,) = error_groups(answers_of(items, ["pass"] * 11 + ["fail"] * 79), ["topic"])
    assert group.shared == 'whose labeller\'s note has "currency", "symbol"'
    assert (group.inside.numerator, group.outside.numerator, group.outside.denominator) == (10, 1, 20)


def test_the_cost_is_weighted_and_priced_by_kind_and_risk():
    items = [{"label": "fail", "weight": 4}, {"label": "fail", "high_risk": True}, *[{"label": "pass"}] * 5]
    answers = answers_of(items, ["pass", "pass", "fail", "abstain", "pass", "pass", "pass"])
    assert answers.expected_cost().value == pytest.approx((4 * 10 + 100 + 2 + 1) / 10)
    costs = {count.kind: count.cost for count in count_kinds(answers)}
    assert costs == pytest.approx({"false_pass": 14, "false_block": 0.2, "abstention": 0.1})


@pytest.mark.parametrize(("rate", "least", "most"), [(0.3, 0, 0.04), (0.03, 0.8, 1)])
def test_a_gain_is_called_real_only_when_it_is(rate, least, most):
    chance, findings = np.random.default_rng(2), []
    for _ in range(150):
        items = traffic(chance, 2)
        old, new = (answers_of(items, judged(chance, items, lambda _, p=p: p), str(p)) for p in (0.3, rate))
        findings.append(gain(new, old, LIMITS).finding)
    assert least <= findings.count("better") / 150 <= most and findings.count("worse") / 150 <= 0.04


@pytest.mark.parametrize(
    ("silence", "items", "finding"),
    [
        ("error", 100, "too_few_decided"),
        ("error", 5, "too_few_decided"),
        ("abstain", 40, "too_few_decided"),
        ("abstain", 20, "better"),
    ],
)
def test_a_judge_does_not_become_the_better_one_by_giving_no_verdict(silence, items, finding):
    labelled = [{"label": ("fail", "pass")[n % 2]} for n in range(100)]
    old = answers_of(labelled, ["pass"] * 100, "old")
    new = answers_of(labelled, [silence] * items + [item["label"] for item in labelled[items:]], "new")
    assert gain(new, old, LIMITS).cost.upper < 0 and gain(new, old, LIMITS).finding == finding
    assert gain(old, new, LIMITS).finding == finding.replace("better", "worse")
