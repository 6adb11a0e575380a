"""Thresholds that a run chooses and freezes, and cascades with what they cost."""

import json
import re

import numpy as np
import pytest

import requal
from support.projects import make_project, stored, write_csv
from support.provider import Provider, verdict

CODE = """
from requal import Verdict

def exact(packet):
    return "pass" if "verbatim" in packet.output else "fail"

def cheap(packet):
    score = float(packet.output.split()[1])
    return Verdict("pass" if score >= 0.5 else "fail", score=score)

def strong(packet):
    return "abstain" if "murky" in packet.output else "pass" if "sound" in packet.output else "fail"
"""


def scored_rows(count, start=0):
    rng = np.random.default_rng(start)
    good = rng.random(count) < 0.6
    scores = np.clip(rng.normal(0.3 + 0.4 * good, 0.17), 0, 1)
    return [
        {"id": n, "input": f"Case {n}", "output": f"Score {score:.2f}", "risk": ("low", "high")[n % 2], "label": ok}
        for n, ok, score in zip(range(start, start + count), good, scores, strict=True)
    ]


def states_its_score(asked):
    score = float(re.search(r"\d\.\d\d", asked.part("output"))[0])
    return verdict("pass" if score >= 0.5 else "fail", confidence=max(score, 1 - score))


def frozen(project):
    return json.loads((project / "requal.lock").read_text())["frozen"]["mini"]["correct"]


def auto_project(folder, provider, rows, judge=None, **settings):
    judges = [
        {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url, "thresholds": "auto"} | (judge or {})
    ]
    shared = {"judges": judges, "splits": {"development": 0.5, "qualification": 0.5}, "high_risk": {"risk": "high"}}
    shared["rubric"] = {"name": "r", "criteria": [{"id": "correct", "question": "Right?", "confidence": True}]}
    # Model labels stop at diagnostic, so no probe adds calls to those that are counted here.
    shared["labels"] = [{"path": "items.csv", "kind": "model"}]
    shared["policy"] = {"diagnostic": {"labels": 1000}}  # Nor do unlabelled items, as the labels are too few.
    return make_project(folder, rows, source={"slices": ["risk"]}, **shared | settings)


def test_thresholds_are_chosen_on_development_frozen_and_measured_on_qualification(tmp_path):
    rows = scored_rows(300)
    with Provider(states_its_score) as provider:
        project = auto_project(tmp_path, provider, rows, {"examples": 2})
        first = requal.run(project)
        lock = frozen(project)
        usual, risky = lock["thresholds"]["default"], lock["thresholds"]["high_risk"]
        assert (first.calls.made, len(lock["examples"])) == (300, 2)
        assert 0.3 < usual["fail_below"] < usual["pass_from"] <= risky["pass_from"]

        split = {item["id"]: item["split"] for item in stored(project, "items")}
        for band in first.calibrations[0].thresholds:
            high = band.risk == "high_risk"
            own = [r for r in rows if split[str(r["id"])] == "qualification" and (r["risk"] == "high") == high]
            scores, good = np.array([float(r["output"][6:]) for r in own]), np.array([r["label"] for r in own])
            costs = np.select(
                [scores < band.fail_below, scores >= band.pass_from], [2 * good, (100 if high else 10) * ~good], 1
            )
            assert (band.frozen, band.items, band.expected_cost) == (True, len(own), pytest.approx(costs.mean()))

        # Neither more labels, nor any label of the qualification split, moves them.
        flipped = [row | {"label": row["label"] != (split[str(row["id"])] == "qualification")} for row in rows]
        write_csv(project / "items.csv", flipped + scored_rows(20, start=300))
        second = requal.run(project)
        assert (frozen(project), second.result("mini").judge_version) == (lock, first.result("mini").judge_version)

        auto_project(tmp_path, provider, flipped, {"examples": 2}, costs={"review": 50})
        third = requal.run(project)
        usual = frozen(project)["thresholds"]["default"]
        assert (third.calls.made, frozen(project)["examples"]) == (0, lock["examples"])
        assert 0.4 < usual["fail_below"] == usual["pass_from"] < 0.8
        assert third.result("mini").judge_version != first.result("mini").judge_version


def test_no_threshold_is_frozen_on_too_few_labels_or_on_half_of_the_calls(tmp_path):
    with Provider(states_its_score) as provider:
        few = requal.run(auto_project(tmp_path / "few", provider, scored_rows(24)))
        assert (few.calibrations[0].thresholds, few.result("mini").coverage.value) == ([], 1)
        assert any("mini has no thresholds on correct yet" in step for step in few.next_steps)

        project = auto_project(tmp_path / "cut", provider, scored_rows(200), budget={"calls": 80})
        sent = provider.count
        planned = [line.calls for line in requal.estimate(project).estimates if line.step == "grade"]
        assert (planned, provider.count) == ([200], sent)
        assert requal.run(project).status == "incomplete"
        assert json.loads((project / "requal.lock").read_text())["frozen"] == {}


def test_a_cascade_tells_where_items_stopped_what_it_saved_and_what_it_costs_at_todays_prices(tmp_path):
    kinds = [
        (20, "pass", "low", "Score 0.5 verbatim sound"),
        (30, "pass", "low", "Score 0.9 sound"),
        (2, "fail", "low", "Score 0.9"),
        (28, "fail", "low", "Score 0.1"),
        (6, "fail", "low", "Score 0.5"),
        (10, "fail", "high", "Score 0.9"),
        (4, "pass", "low", "Score 0.5 murky"),
    ]
    cases = [kind[1:] for kind in kinds for _ in range(kind[0])]
    rows = [
        {"id": n, "input": n, "label": label, "risk": risk, "output": output}
        for n, (label, risk, output) in enumerate(cases)
    ]
    stages = [
        {"judge": "exact", "stop_on": ["pass"], "program": True},
        {"judge": "cheap", "band": {"fail_below": 0.2, "pass_from": 0.8}},
        "strong",
        "person",
    ]

    def run(**prices):
        judges = [{"name": "cascade", "type": "cascade", "stages": stages}] + [
            {"name": name, "type": "python", "function": f"judges:{name}"}
            | ({"price": {"call": prices[name]}} if name in prices else {})
            for name in ("exact", "cheap", "strong")
        ]
        settings = {"judges": judges, "high_risk": {"risk": "high"}, "labels": [{"path": "items.csv", "kind": "model"}]}
        return requal.run(make_project(tmp_path, rows, source={"slices": ["risk"]}, code=CODE, **settings))

    audit = run(strong=1)
    (cascade,) = audit.combinations
    assert [(stop.stage, stop.reason, stop.share.numerator, stop.wrong) for stop in cascade.stops] == [
        ("exact", "decided", 20, 0),
        ("cheap", "score", 60, 2),
        ("strong", "decided", 16, 0),
        ("person", "abstained", 4, 0),
    ]
    saving = cascade.saving
    assert (saving.calls_saved.value, saving.errors_added, saving.false_passes_added, saving.errors_removed) == (
        0.8,
        2,
        2,
        0,
    )
    assert (audit.usage[0].calls_per_1000, audit.usage[0].cost_per_1000) == (1000 + 700 + 200, None)
    (cheapest,) = audit.choices[0].cheapest
    assert (cheapest.role, cheapest.judge, "cascade" in cheapest.unpriced) == ("diagnostic", "strong", True)

    priced = run(exact=0, cheap=0.5, strong=1)
    assert (priced.calls.made, priced.usage[0].cost_per_1000) == (0, 700 * 0.5 + 200)
    assert priced.result("exact").role == "exploration"
    assert [best.judge for best in priced.choices[0].cheapest] == ["cheap"]
