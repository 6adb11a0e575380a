"""The example projects, against figures computed apart from requal. The labels are each paper's annotators'."""

import runpy
import shutil
from pathlib import Path

import pytest

import requal
from support.projects import read_csv, stored
from support.published import HANNA, HANNA_SPEARMAN, LLMBAR, NQ301
from support.tables import counts

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run_example(tmp_path, monkeypatch, public_data):
    monkeypatch.setenv("NQ301", str(public_data / "nq301" / "nq301.csv"))
    made = shutil.ignore_patterns("store", "reports", "packets", "prepared", "requal.lock")
    shutil.copytree(EXAMPLES, tmp_path / "examples", ignore=made)

    def run(name):
        folder = tmp_path / "examples" / name
        if (folder / "prepare.py").exists():
            runpy.run_path(str(folder / "prepare.py"))["prepare"](public_data / name)
        return requal.run(folder)

    return run


def rounded(*values):
    return tuple(round(value, 4) for value in values)


def test_nq301(run_example):
    audit = run_example("nq301")
    assert audit.files == ["nq301.csv"]
    assert audit.next_steps[0].startswith("use gpt4 for tracking quality over time")
    for ranking in audit.rankings:
        decided, agreement, kappa, false_pass, lower, upper, _, false_block, *order = NQ301[ranking.judge]
        found = audit.result(ranking.judge)
        figures = (found.agreement.value, found.kappa.value, found.false_pass.lower, found.false_pass.upper)
        assert rounded(*figures) == (agreement, kappa, lower, upper)
        assert (found.coverage.numerator, counts(found.false_pass), counts(found.false_block)) == (
            decided,
            false_pass,
            false_block,
        )
        assert [ranking.reversed, ranking.top_by_judge] == order
    (bem,) = audit.calibrations
    assert (len(audit.rankings), bem.judge, *rounded(bem.auc.value, bem.brier.value)) == (4, "bem", 0.8776, 0.1408)
    assert (audit.result("gpt4").role, audit.result("davinci").role) == ("monitoring", "diagnostic")


def test_the_nq301_cascade_beside_its_members(run_example, tmp_path, public_data):
    audit = run_example("nq301-cascade")
    (band,) = next(found.thresholds for found in audit.calibrations if found.judge == "bem")
    assert band.expected_cost < band.review_cost

    split = {item["id"]: item["split"] for item in stored(tmp_path / "examples" / "nq301-cascade", "items")}
    rows = [row for row in read_csv(public_data / "nq301" / "nq301.csv") if split[row["id"]] == "qualification"]
    saved = added = removed = 0
    for row in rows:
        score = float(row["bem_score"])
        early = (
            "Yes"
            if row["exact_match"] == "Yes" or score >= band.pass_from
            else "No"
            if score < band.fail_below
            else None
        )
        gpt4_wrong = row["gpt4"] not in ("", row["human"])
        saved += bool(early)
        added += early not in (None, row["human"]) and not gpt4_wrong
        removed += early == row["human"] and gpt4_wrong
    saving = audit.combinations[0].saving
    assert (counts(saving.calls_saved), saving.errors_added, saving.errors_removed) == (
        (saved, len(rows)),
        added,
        removed,
    )
    assert {answer.judge: answer.role for answer in audit.answers} == {
        "gpt4": "monitoring",
        **dict.fromkeys(("cascade", "bem", "exact_match"), "diagnostic"),
    }


def test_llmbar(run_example, public_data):
    audit = run_example("llmbar")
    flips = {habits.judge: counts(habits.order_flips) for habits in audit.habits}
    assert {o.judge: (counts(o.shown_ab), counts(o.shown_ba), flips[o.judge]) for o in audit.orders} == LLMBAR

    folder = public_data / "llmbar"
    columns = {"label": "label", "judges": "slot", "judge_column": "judge", "id": "id", "order": "order"}
    table = requal.compare(folder / "verdicts.csv", labels_file=folder / "pairs.jsonl", design="pairwise", **columns)
    assert table.pairs == 419
    for judge in LLMBAR:
        ours, theirs = table.result(judge), audit.result(judge)
        assert (ours.role, counts(ours.agreement)) == (theirs.role, LLMBAR[judge][0])


def test_hanna(run_example):
    audit = run_example("hanna")
    assert audit.headline == ["No judge can be trusted on any of the 6 criteria."]
    assert audit.next_steps[0].startswith("mend the rubric first") and "adjudicate" not in str(audit.next_steps)
    assert {a.criterion: rounded(a.alpha.value, a.pairs[0].quadratic_kappa.value) for a in audit.labellers} == HANNA
    assert {o.criterion: round(o.spearman.value, 4) for o in audit.ordinals if o.judge == "chatgpt"} == HANNA_SPEARMAN
    assert {result.supports["diagnostic"] for result in audit.results} == {"not_qualified"}


def test_hanna_straight_from_its_file(public_data):
    columns = {"label": ["rater1", "rater2", "rater3"], "judges": "chatgpt", "criterion": "criterion"}
    audit = requal.compare(public_data / "hanna" / "ratings.csv", design="ordinal", **columns)
    assert {found.criterion: round(found.spearman.value, 4) for found in audit.ordinals} == HANNA_SPEARMAN
