"""Development labels are drawn where they teach most, and weighted so that estimates stay fair."""

import shutil

import numpy as np
import pytest

import requal
from requal.grading.grading import Grading
from requal.pipeline.inputs import Inputs
from requal.stats.sampling import MOST_FAVOUR, favour_for, raised_rates, within_reach
from requal.stats.tally import Tally
from requal.store.workspace import Workspace
from support.labelling import answered, id_of, send_back
from support.projects import command, command_json, make_project, stored, sums
from support.provider import Provider, Status

N = 2000
ROWS = [
    row | {"old": "pass" if n % 40 == 0 else row["label"], "chance": 0.1 if row["label"] == "fail" else 0.9}
    for n, row in enumerate(sums(1200, wrong_every=10))
]
OLD = {"name": "old", "type": "column", "column": "old"}
ADDER = {"name": "adder", "type": "python", "function": "judges:adder"}
UNLABELLED = {"labels": [], "sampling": {"formats": ["csv"]}, "splits": {"development": 0.8, "qualification": 0.2}}


def draw(draws, rounds):
    """Each round is a size and the items that it favours. Returns the rates."""
    rates, nobody = np.zeros(N), np.zeros(N, dtype=bool)
    for size, wanted in rounds:
        requests = [(~nobody, size)]
        favour = favour_for(wanted, within_reach(draws, rates, requests))
        rates = raised_rates(draws, rates, np.zeros(N, dtype=int), nobody, requests, favour)
    return rates


def simulate(history, runs=600):
    """A tenth of the items fail. The judge passes a quarter of those, and blocks one good item in twenty."""
    chance = np.random.default_rng(0)
    bad = np.arange(N) < N // 10
    fails, others = (chance.random(N) < np.where(bad, 0.75, 0.05) for _ in range(2))
    cost = 10 * (bad & ~fails) + 2 * (~bad & fails)
    rounds = {
        "even": [(150, bad & False)],
        "guided": [(150, fails)],
        "guided by two": [(150, fails | others)],
        "even, then guided": [(60, bad & False), (90, fails)],
        "guided by one, then by another": [(60, fails), (90, others)],
    }[history]
    figures = []
    for _ in range(runs):
        draws = chance.random(N)
        rates = draw(draws, rounds)
        taken, weights = draws < rates, (draws < rates) / rates
        assert taken.sum() == 150
        cells = {"unit": np.arange(150), "count": np.ones(150), "copies": np.ones(150), "weight": weights[taken]}
        tally = Tally.of(cells | {"label": bad[taken], "verdict": fails[taken]}, 1 / rates.min())
        rate = tally.rate(tally.verdict == 0, tally.label == 1)
        covers = rate.lower() <= (~fails[bad]).mean() <= rate.upper()
        shares = [weights @ cost / weights.sum() / cost.mean(), weights @ bad / weights.sum() / bad.mean()]
        figures.append([(taken & bad).sum(), rate.value - (~fails[bad]).mean(), *shares, covers, 150 / N / rates.min()])
    names = ("failures", "false_pass_bias", "cost_ratio", "failure_ratio", "coverage", "largest_weight")
    return dict(zip(names, np.mean(figures, axis=0), strict=True))


@pytest.mark.parametrize("history", ["guided", "guided by two", "even, then guided", "guided by one, then by another"])
def test_a_guided_draw_holds_twice_the_failures_and_its_estimates_are_fair(history):
    figures = simulate(history)
    assert figures["failures"] > 2 * 15  # an even draw of 150 holds 15
    assert abs(figures["false_pass_bias"]) < 0.025  # unweighted, it would be -0.17
    assert figures["cost_ratio"] == pytest.approx(1, abs=0.06)
    assert figures["failure_ratio"] == pytest.approx(1, abs=0.04)
    assert figures["coverage"] >= 0.95 and figures["largest_weight"] < 2


def test_nothing_that_a_judge_says_beyond_the_reach_could_change_the_sample():
    draws, everything = np.random.default_rng(1).random(N), np.ones(N, dtype=bool)
    before = draw(draws, [(60, np.arange(N) % 5 == 0)])
    requests = [(everything, 40)]
    beyond = np.where(within_reach(draws, before, requests), 1.0, MOST_FAVOUR)
    assert (beyond > 1).sum() > N / 2
    strata = np.zeros(N, dtype=int)
    plain, favoured = (raised_rates(draws, before, strata, ~everything, requests, f) for f in (None, beyond))
    assert ((draws < plain) == (draws < favoured)).all()


def rates_of(project, split="development"):
    items = {row["item"]: row["id"] for row in stored(project, "items") if row["split"] == split}
    rows = sorted(stored(project, "samples"), key=lambda row: row["round"])
    return {items[row["item"]]: (row["rate"], row["selected"]) for row in rows if row["item"] in items}


def label_all(project, drawn):
    rows = answered(project / "packets" / f"{drawn.packets[0].name}.csv")
    send_back(project, rows, f"done-{drawn.round}.csv")
    return rows


@pytest.fixture(scope="module")
def guided(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("guided"), ROWS, judges=[OLD, ADDER], **UNLABELLED)
    drawn = requal.sample(project, split="development", size=200)
    return project, drawn, label_all(project, drawn)


def test_recorded_verdicts_guide_the_draw_for_nothing_and_the_packet_does_not_show_it(guided):
    project, drawn, rows = guided
    assert (drawn.added, drawn.guided_by, drawn.screened) == (200, ["old"], {})
    assert (drawn.can_prove, drawn.best_bound, drawn.labels_for_role) == ("exploration", None, None)
    failed = {row["id"] for row in ROWS if row["old"] == "fail"}
    places = [place for place, row in enumerate(rows) if id_of(row) in failed]
    assert len(places) == drawn.suspects > 2.5 * drawn.suspects_if_even
    assert 70 < np.mean(places) < 130 and not {"old", "stratum", "rate"} & rows[0].keys()
    assert {row["judge"] for row in stored(project, "judgments")} == {"old"}


def test_a_try_and_the_failure_rate_weigh_the_labels(guided):
    project, _, rows = guided
    rates, verdicts = rates_of(project), {row["id"]: row["old"] for row in ROWS}
    weights = {id_of(row): 1 / rates[id_of(row)][0] for row in rows}
    failures = [id_of(row) for row in rows if row["label"] == "fail"]
    missed = [name for name in failures if verdicts[name] == "pass"]
    (pooled,) = requal.try_judge(project, judge="old").results
    assert pooled.false_pass.value == pytest.approx(sum(map(weights.get, missed)) / sum(map(weights.get, failures)))
    assert pooled.false_pass.value > 2 * len(missed) / len(failures)
    share = sum(map(weights.get, failures)) / sum(weights.values())
    assert pooled.failure_rate.value == pytest.approx(share) and share < 0.13 < 0.2 < len(failures) / len(rows)
    with Workspace(project) as space, Inputs(space).stored():
        sizing = space.db.first("samples/prevalence", criterion="correct", failing=["fail"])
    assert sizing["prevalence"] == pytest.approx(share)


def test_the_qualification_sample_is_the_same_with_or_without_it(guided, tmp_path):
    after = shutil.copytree(guided[0], tmp_path / "after")
    alone = make_project(tmp_path / "alone", ROWS, judges=[OLD, ADDER], **UNLABELLED)
    for project in (after, alone):
        assert requal.sample(project, size=100).suspects == 0
    rates = rates_of(after, "qualification")
    assert rates == rates_of(alone, "qualification") and len({rate for rate, _ in rates.values()}) == 1


def test_the_check_on_live_traffic_takes_no_label_that_a_verdict_picked(guided, tmp_path):
    project = shutil.copytree(guided[0], tmp_path / "project")
    even = label_all(project, requal.sample(project, size=30))
    scope = {"judge": "old", "criterion": "correct", "failing": ["fail"], "pairwise": False, "after": -1, "most": 999}
    with Workspace(project) as space, (inputs := Inputs(space)).stored(), Grading(space, inputs.items):
        rates = space.db.rows("monitoring/live_errors", codebook=space.project.criteria["correct"].version, **scope)
    assert sum(rate["events"] + rate["others"] for rate in rates) == len(even)
    done = command("sample", "--project", project).stdout
    assert "No run so far has left monitoring open" in done and "--role optimization" in done


def test_thresholds_are_chosen_by_the_weighted_labels(tmp_path):
    # Six in seven of the items scored 0.9 pass: cheap to pass at these costs, and dearer than a review if miscounted.
    rows = [row | {"chance": 0.9, "old": "pass", "hint": row["label"]} for row in sums(900, wrong_every=7)]
    scored = OLD | {"score": "chance", "thresholds": "auto"}
    judges = [scored, {"name": "hint", "type": "column", "column": "hint"}]
    project = make_project(tmp_path, rows, judges=judges, costs={"false_pass": 4}, **UNLABELLED)
    labelled = label_all(project, requal.sample(project, split="development", size=150))
    assert 4 * np.mean([row["label"] == "fail" for row in labelled]) > 1
    requal.run(project)
    with Workspace(project) as space:
        assert space.lock.frozen_for("old", "correct").thresholds["default"].pass_from <= 0.9


def test_without_free_verdicts_one_judge_screens_a_few_items_for_each_label(tmp_path):
    project = make_project(tmp_path, ROWS, judges=[ADDER], **UNLABELLED)
    done = command("sample", "--project", project, "--split", "development", "--size", 40)
    graded = len(stored(project, "judgments"))
    assert 120 < graded < 210 and f'"adder" screens {graded} items in {graded} calls' in done.stderr
    assert "By the verdicts of adder" in done.stdout and "requal try" in done.stdout and "prove" not in done.stdout
    splits = {row["revision"]: row["split"] for row in stored(project, "items")}
    assert {splits[row["revision"]] for row in stored(project, "judgments")} == {"development"}
    assert all(rate > 0 for rate, _ in rates_of(project).values())


def test_verdicts_on_the_labelled_items_alone_guide_nothing(tmp_path):
    project = make_project(tmp_path, ROWS, judges=[ADDER], **UNLABELLED)
    label_all(project, requal.sample(project, split="development", size=40, screen=[]))
    assert requal.try_judge(project, judge="adder").calls.made == 40
    again = command_json("sample", "--project", project, "--split", "development", "--size", 20, "--no-screen")
    assert again["guided_by"] == [] and len({rate for rate, _ in rates_of(project).values()}) == 1

    before = rates_of(project)
    later = requal.sample(project, split="development", size=10)
    assert later.added == 10 and later.suspects >= 7 and later.screened["adder"] < 300
    assert all(rate >= before[name][0] for name, (rate, _) in rates_of(project).items())


def test_an_outage_leaves_an_even_draw_unless_the_judge_was_asked_for(tmp_path):
    with Provider(lambda asked: Status(500, "Down")) as provider:
        mini = {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url, "retries": 0}
        project = make_project(tmp_path, ROWS[:200], judges=[mini], **UNLABELLED)
        words = ["sample", "--project", project, "--split", "development", "--size", 5]
        assert command(*words, "--screen", "mini").exit_code == 4 and stored(project, "samples") == []
        done = command(*words)
    assert "could not screen the items" in done.stderr and "The draw is even" in done.stdout
    assert command("sample", "--project", project, "--screen", "mini").exit_code == 2
