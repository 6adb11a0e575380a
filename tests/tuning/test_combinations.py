"""The step that makes no call: what it finds, that a run agrees with it, and how often noise fools it."""

import os
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import requal
from requal.config.editing import add_judge
from requal.config.rubric import Criterion
from requal.config.settings import Settings
from requal.grading.grading import Grading
from requal.measures.thresholds import freeze_thresholds
from requal.pipeline.inputs import Inputs
from requal.records.lock import Sensitivity
from requal.stats.costs import ItemCosts, cost_saving
from requal.store.workspace import Workspace
from requal.tuning.cases import Answers, Cases, Development, refitted
from requal.tuning.combinations import combined
from requal.tuning.confirmation import confirm
from requal.tuning.entries import copy_of
from requal.tuning.objective import Candidate, Objective
from support.monitoring import edit
from support.projects import RUBRIC, command, make_project
from support.tuning import HALVED, recorded, recorded_rows

RUNS = int(os.environ.get("TUNE_RUNS", 40))
DESIGNS = {
    "pointwise": ({}, ("fail", "pass"), (0.3, 0.7)),
    "ordinal": ({"labels": dict.fromkeys("1234", ""), "pass_at": 3}, tuple("1234"), (0.15, 0.15, 0.3, 0.4)),
    "pairwise": ({}, ("A", "B", "tie"), (0.45, 0.45, 0.1)),
}


def development(folder):
    with Workspace(folder) as space, (inputs := Inputs(space)).stored(), Grading(space, inputs.items) as grading:
        for name, judge in space.project.judges.items():
            freeze_thresholds(grading, judge)
            grading.grade(name, split="development", labelled=True)
        cases = Development(grading, list(space.project.judges)).cases(space.project.criterion(None))
        objective, judges = Objective(space.project.settings, "monitoring", "a"), space.project.settings.judges[:3]
        return cases, list(combined(cases, objective, judges, lambda judge: copy_of(space, cases.criterion, judge)))


def kind_of(config):
    stage = (config.get("stages") or [{}])[0]
    shape = str(["band" in each for each in config.get("stages", ())])
    return (
        config.get("column"),
        config.get("rule"),
        str(stage.get("stop_on")),
        "band" in stage and stage["judge"],
        shape,
    )


@pytest.mark.parametrize("design", DESIGNS)
def test_each_kind_of_candidate_answers_as_that_judge_does_once_it_is_in_the_config(tmp_path, design):
    keys, labels, shares = DESIGNS[design]
    judges = [recorded(name, price={"call": n + 1}) for n, name in enumerate("abc")]
    if design == "pointwise":
        judges[0] |= {"score": "a_score", "thresholds": "auto"}  # which gives high-risk items a band of their own
        judges[1] |= {"score": "b_score", "thresholds": {"fail_below": 0.3, "pass_from": 0.7}}
    folder = make_project(
        tmp_path,
        recorded_rows(120, 1, dict.fromkeys("abc", 0.5), labels, shares),
        source={"slices": ["risk"], "columns": {"output_b": "output_b"} if design == "pairwise" else {}},
        rubric=RUBRIC | {"criteria": [RUBRIC["criteria"][0] | {"design": design} | keys]},
        judges=judges,
        splits={"development": 1},
        high_risk={"risk": "high"},
    )
    kinds = {kind_of(each.config): each for each in np.random.default_rng(0).permutation(development(folder)[1])}
    assert len(kinds) >= {"pointwise": 11, "ordinal": 5, "pairwise": 3}[design]
    for n, candidate in enumerate(kinds.values()):
        add_judge(folder / "requal.yaml", {"name": f"new-{n}"} | candidate.config)
    cases, _ = development(folder)
    for n, candidate in enumerate(kinds.values()):
        for column in ("outcome", "calls", "price"):
            expected, real = (getattr(each, column) for each in (candidate.answer(cases), cases.answers[f"new-{n}"]))
            assert expected.tolist() == real.tolist(), (candidate.description, column)


def test_three_fair_judges_make_a_good_panel_with_no_earlier_run(tmp_path):
    judges = [recorded(name, price={"call": 0.002}) for name in "abc"]
    folder = make_project(tmp_path, recorded_rows(1200, 2, dict.fromkeys("abc", 0.7)), judges=judges, splits=HALVED)
    result = command("tune", "--project", folder, "--judge", "a", "--apply")
    assert "A better judge than a" in result.stdout and "95% interval" in result.stdout
    assert "- name: a-tuned\n  type: panel\n" in result.stdout and "0 made" in result.stdout
    assert "price of 1,000 items" in result.stdout and "stops at monitoring" in result.stdout
    audit = requal.run(folder)
    old, new = (audit.result(name, "correct") for name in ("a", "a-tuned"))
    assert new.false_pass.value < old.false_pass.value / 2 and new.supports["monitoring"] == "qualified"


def test_three_judges_that_each_catch_one_kind_of_failure_are_all_asked_with_the_thresholds_that_they_need(tmp_path):
    """`b` and `c` pass everything, and only their scores tell. Each gives the top score to what it sees no fault in."""
    rows = [
        {"id": n, "input": f"Question {n}", "output": f"Answer {n}", "label": "fail" if n % 6 < 3 else "pass"}
        | {"a": "pass" if n % 6 else "fail", "b": "pass", "c": "pass"}
        | {"b_score": 0.7 if n % 6 == 1 else 1, "c_score": 0.8 if n % 6 == 2 else 1}
        for n in range(120)
    ]
    judges = [recorded("a"), recorded("b", score="b_score"), recorded("c", score="c_score")]
    folder = make_project(tmp_path, rows, judges=judges, splits={"development": 1})
    tuning = requal.tune(folder, judge="a", apply=True)
    assert len(tuning.proposal["stages"]) == 3 and tuning.gain.after.expected_cost == 0
    assert not requal.try_judge(folder, judge="a-tuned").disagreements


def test_with_few_labels_a_stray_false_block_or_three_does_not_hide_a_far_better_judge():
    cases = noise(np.random.default_rng(0)).take(np.arange(40))
    label = (np.arange(40) >= 14).astype(int)  # 26 passes

    def candidate(missed, blocked):
        outcome = label.copy()
        outcome[:missed], outcome[40 - blocked :] = 1, 0
        return Candidate({}, f"{missed} {blocked}", lambda _: replace(cases.answers["a"], outcome=outcome))

    cases = replace(cases, label=label, cluster=np.arange(40))
    cases = replace(cases, answers={"a": candidate(9, 0).answer(cases)})
    objective = Objective(Settings(name="x", sources=[{"path": "x"}], rubrics=["x"]), "monitoring", "a")

    def best(*errors, **how):
        return objective.best(cases, [candidate(*each) for each in errors], **how).candidate.description

    assert best((8, 0), (1, 2), (0, 3)) == "1 2" and best((8, 0), (7, 2)) == "8 0"
    assert best((8, 0), (1, 3), (0, 6), lenient=True) == "1 3"


def test_automatic_thresholds_of_a_member_learn_nothing_from_the_held_out_labels():
    cases, settings = noise(np.random.default_rng(0)), Settings(name="x", sources=[{"path": "x"}], rubrics=["x"])
    cases = replace(cases, label=(cases.answers["b"].score > np.where(cases.held_out, 0.7, 0.3)).astype(int))
    outcome = refitted(cases, "b", settings).answers["b"].outcome
    assert (outcome == cases.label)[~cases.held_out].all() and (outcome != cases.label)[cases.held_out].mean() > 0.5


def test_nothing_is_built_on_a_revoked_judge_under_any_name_and_a_failed_probe_is_told(tmp_path):
    judges, rows = [recorded(name) for name in "abc"], recorded_rows(600, 2, {"a": 0.5, "b": 0.8, "c": 1})
    folder = make_project(tmp_path, rows, judges=judges, splits=HALVED)
    version = requal.run(folder).result("b", "correct").judge_version
    requal.revoke(folder, judge="c", role="monitoring", by="ada", reason="it saw the labels")
    with Workspace(folder) as space:
        space.lock.sensitivities = [Sensitivity(judge="b", judge_version=version, criterion="correct", probe="length")]
        space.save_lock()
    edit(folder / "requal.yaml", lambda config: config["judges"][2].update(name="renamed"))
    usual, strict = (requal.tune(folder, judge="a", role=role) for role in ("monitoring", "optimization"))
    assert "renamed" not in str(usual.proposal) and "built on renamed, as ada revoked it" in str(usual.notes)
    assert "It is built on b, which fails the probe length" in str(usual.notes)
    assert strict.proposal is None and "built on b, as it fails the probe length" in str(strict.notes)
    assert "no change to a, and no combination of judges, to try" in strict.headline


def test_the_role_and_the_costs_decide_between_thresholds(tmp_path):
    rows = [row | {"a": "pass" if row["a_score"] > 0.3 else "fail"} for row in recorded_rows(1600, 3, {"a": 1})]
    folder = make_project(tmp_path, rows, judges=[recorded("a", score="a_score")], splits={"development": 1})
    usual, lax = (requal.tune(folder, judge="a", role=role) for role in ("monitoring", "diagnostic"))
    assert usual.gain.after.coverage.value >= 0.7 > lax.gain.after.coverage.value
    assert usual.gain.after.false_block.value <= 0.1 and lax.gain.after.expected_cost < usual.gain.after.expected_cost
    edit(folder / "requal.yaml", lambda config: config.update(costs={"review": 50, "false_pass": 100}))
    dear = requal.tune(folder, judge="a")
    assert dear.gain.after.coverage.value > 0.95 and dear.gain.after.false_block.value <= 0.12
    assert dear.proposal["thresholds"]["pass_from"] < usual.proposal["thresholds"]["pass_from"]


def test_of_several_criteria_it_takes_the_costliest_and_names_a_better_judge_that_exists(tmp_path):
    folder = make_project(
        tmp_path,
        recorded_rows(400, 4, {"weak": 0.4, "sound": 1}),
        rubric=RUBRIC | {"criteria": [{"id": name, "question": "Is it right?"} for name in ("first", "second")]},
        judges=[recorded("mini", column={"first": "sound", "second": "weak"}), recorded("sound", criteria=["second"])],
        labels=[{"path": "items.csv", "kind": "program", "criterion": name} for name in ("first", "second")],
        splits=HALVED,
    )
    tuning = requal.tune(folder, judge="mini", apply=True)
    assert tuning.proposal["criteria"] == ["second"] and "sound, which is in the project already" in tuning.notes[0]
    assert requal.tune(folder, judge="mini", criterion="first").status == "nothing_better"


def noise(random):
    """Judges that know nothing of the labels, with any leaning, and scores. Half of the runs have clusters."""
    count, size = int(random.choice([60, 200, 600])), int(random.choice([1, 4]))
    cluster, blank = np.arange(count) // size, np.full(count, "", dtype=object)
    label = (random.random(count)[cluster] * 0.6 + random.random(count) * 0.4 > random.uniform(0.25, 0.5)).astype(int)
    answers = {}
    for name in "abc":
        score = (random.random(count)[cluster] + random.random(count)) / 2
        outcome = (score > random.uniform(0.15, 0.6)).astype(int)
        answers[name] = Answers(outcome, score, np.ones(count), np.ones(count), blank)
    held_out, criterion = random.random(count)[cluster] < 0.5, Criterion(id="c", question="?")
    own = cluster, np.ones(count), np.zeros(count, dtype=bool), label, blank, cluster, held_out
    return Cases(criterion, 1, blank, blank, blank, *own, answers)


def test_judges_of_pure_noise_seldom_get_a_proposal():
    judges = [recorded("a", score="score"), recorded("b"), recorded("c")]
    settings = Settings(name="noise", sources=[{"path": "x"}], rubrics=["x"], judges=judges)
    objective, doubts = Objective(settings, "monitoring", "a"), Counter()
    for seed in range(RUNS):
        cases = noise(np.random.default_rng(seed))
        searched, held_out = cases.take(~cases.held_out), cases.take(cases.held_out)
        best = objective.best(searched, combined(searched, objective, settings.judges, lambda judge: {}))
        doubts[confirm(objective, best.candidate, searched, held_out).doubt if best else "no_candidate"] += 1
    print(f"\nOf {RUNS} runs, {doubts[None]} got a proposal: {doubts}")
    assert doubts[None] <= 0.05 * RUNS < doubts["chance"]  # Many do cost less, by handing items to a person.


def test_many_small_savings_seldom_hide_a_rare_large_loss():
    """One item in ten saves 2 and one in fifty loses 10, so nothing is saved."""
    random, ones, fooled, clear = np.random.default_rng(0), np.ones(80), 0, 0
    for _ in range(1000):
        draw = random.random(80)
        before = ItemCosts(2.0 * (draw < 0.1), np.where(draw < 0.12, 2.0, 10))
        after = ItemCosts(10.0 * ((draw >= 0.1) & (draw < 0.12)), 10 * ones)
        fooled += cost_saving(before, after, ones, np.arange(80)).lower > 0
        mended = ItemCosts(10.0 * (draw < 0.15), 10 * ones), ItemCosts(0 * ones, np.where(draw < 0.15, 2.0, 10))
        clear += cost_saving(*mended, ones, np.arange(80)).lower > 0
    assert fooled <= 25 and clear >= 950


def test_on_nq301_requiring_both_gpt4_and_davinci_costs_a_fifth_less(public_data, tmp_path):
    table = {"path": str(public_data / "nq301" / "nq301.csv")}
    folder = make_project(
        tmp_path,
        sources=[table | {"columns": {"input": "question", "output": "answer"}}],
        labels=[table | {"kind": "human", "columns": {"label": "human"}}],
        judges=[recorded("a", column="gpt4"), recorded("davinci")],
        splits={"development": 1},
    )
    cases, candidates = development(folder)
    objective = Objective(Settings(name="x", sources=[table], rubrics=["x"]), "monitoring", "a")
    best, before = objective.best(cases, candidates), cases.answers["a"]
    assert best.candidate.config == {"type": "panel", "members": ["a", "davinci"], "rule": "unanimous"}
    assert [round((each.outcome[cases.failure] == 1).mean(), 3) for each in (before, best.answers)] == [0.167, 0.111]
    assert round(best.cost / objective.cost(cases, before), 1) == 0.8
