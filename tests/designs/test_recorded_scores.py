"""A column of scores as a judge by itself, and untidy cells in a project."""

import json

import pytest

from support.projects import RUBRIC, command, command_json, make_project, stored, sums

BAND = {"fail_below": 0.4, "pass_from": 0.7}


def scored(count, cells=()):
    rows = [row | {"metric": "0.9" if row["label"] == "pass" else "0.67"} for row in sums(count)]
    for row, cell in zip(rows, cells, strict=False):
        row["metric"] = cell
    return rows


def judge(**options):
    return [{"name": "metric", "type": "column", "column": "metric"} | options]


def verdicts(folder, trial=0):
    ids = {item["revision"]: item["id"] for item in stored(folder, "items")}
    rows = [row for row in stored(folder, "judgments") if row["trial"] == trial]
    return [row["verdict"] for row in sorted(rows, key=lambda row: ids[row["revision"]])]


def test_thresholds_decide_a_column_of_scores(tmp_path):
    cells = ["0.7", "0.5", "0.39", "#DIV/0!", "", "1.5", "-1", "abstain", "1", "0"]
    expected = ["pass", "abstain", "fail", "error", "error", "error", "error", "abstain", "pass", "fail"]
    make_project(tmp_path, scored(10, cells), judges=judge(thresholds=BAND, repeats=["metric"]))
    command_json("run", "--project", tmp_path)
    assert verdicts(tmp_path) == verdicts(tmp_path, trial=1) == expected


def test_auto_thresholds_are_chosen_from_the_scores(tmp_path):
    splits = {"development": 0.5, "qualification": 0.5}
    make_project(tmp_path, scored(120), judges=judge(thresholds="auto"), splits=splits)
    assert command_json("run", "--project", tmp_path)["results"][0]["agreement"]["value"] == 1


@pytest.mark.parametrize(
    ("cells", "options", "told"),
    [((), {}, ['"0.67"', "thresholds"]), (["pass"], {"thresholds": BAND}, ["row 2", "is no score", "score: COLUMN"])],
)
def test_a_refusal_names_the_missing_key(tmp_path, cells, options, told):
    result = command("run", "--project", make_project(tmp_path, scored(6, cells), judges=judge(**options)))
    assert result.exit_code == 2 and all(part in result.stderr for part in told), result.stderr


def test_scores_are_refused_as_soon_as_their_thresholds_are_removed(tmp_path):
    command_json("run", "--project", make_project(tmp_path, scored(6), judges=judge(thresholds=BAND, score="metric")))
    assert command("run", "--project", make_project(tmp_path, scored(6), judges=judge(score="metric"))).exit_code == 2


def test_dressed_words_and_failed_formulas_in_a_project(tmp_path):
    rows = [row | {"label": row["label"].title() + ".", "p": "0.5"} for row in scored(3, ["**Fail**", "Yes.", "yes"])]
    rows[2]["p"] = "#DIV/0!"
    audit = command_json("run", "--project", make_project(tmp_path, rows, judges=judge(score="p")))
    assert verdicts(tmp_path) == ["fail", "pass", "error"]
    assert audit["results"][0]["coverage"]["denominator"] == 3


def test_a_mean_human_rating_in_a_project(tmp_path):
    rubric = json.loads(json.dumps(RUBRIC))
    rubric["criteria"][0] |= {"design": "ordinal", "labels": dict.fromkeys("12345", "a level"), "pass_at": 4}
    ratings = ["3.5", "3.4", "1"]
    rows = [row | {"label": row["metric"]} for row in scored(3, ratings)]
    command_json("run", "--project", make_project(tmp_path, rows, rubric=rubric, judges=judge()))
    assert sorted(row["label"] for row in stored(tmp_path, "annotations")) == ["1", "3", "4"]
    assert verdicts(tmp_path) == ["4", "3", "1"]
