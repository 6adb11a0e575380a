"""`requal score`, with grants that a real run made."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

import requal
from support.projects import JUDGES, command, command_json, make_project, stored, sums, write_csv
from support.provider import Provider, Status

CODE = f"""{JUDGES}

def careless(packet):
    if "shrug" in packet.output:
        return "abstain"
    if "crash" in packet.output:
        raise ValueError
    return "pass" if "Surely" in packet.output else adder(packet)
"""
CARELESS = {"name": "careless", "type": "python", "function": "judges:careless"}
PUSHOVER = {"name": "pushover", "type": "python", "function": "judges:pushover"}
LOGGED = {"name": "logged", "type": "column", "column": "label"}


def answers(count, start, wrong_every, system="old", **changes):
    """One in ten wrong answers is sure of itself, which fools the careless judge."""
    rows = sums(count, start, wrong_every)
    for row in [row for row in rows if row["label"] == "fail"][::10]:
        row["output"] += " Surely."
    return [row | {"model": system, "language": "en"} | changes for row in rows]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("qualified")
    columns = {"columns": {"system": "model"}, "slices": ["language"]}
    write_csv(folder / "sealed.csv", answers(100, 5000, 5, "candidate"))
    sources = [{"path": "items.csv"} | columns, {"path": "sealed.csv", "split": "acceptance"} | columns]
    labels = [{"path": "items.csv", "kind": "program", "columns": {"system": "model"}}]
    rows = answers(300, 0, 3) + answers(4, 300, 3, language="tr")
    settings = {"sources": sources, "labels": labels, "judges": [CARELESS, PUSHOVER, LOGGED]}
    requal.run(make_project(folder, rows, code=CODE, **settings))
    return folder


@pytest.fixture
def checkout(project, tmp_path):
    """What git holds: no store and no source."""
    for name in ("requal.yaml", "rubric.yaml", "judges.py", "requal.lock"):
        shutil.copy(project / name, tmp_path)
    return tmp_path


def scoring(checkout, rows, *more, judge="careless", without=("label",)):
    unlabelled = [{name: cell for name, cell in row.items() if name not in without} for row in rows]
    return "score", write_csv(checkout / "new.csv", unlabelled), "--project", checkout, "--judge", judge, *more


def test_each_system_gets_a_rate_the_judges_errors_and_a_corrected_estimate(checkout):
    rows = answers(200, 1000, 2, "weak") + answers(200, 1000, 20, "strong")
    found = command_json(*scoring(checkout, rows))
    strong, weak = found["systems"]
    assert (found["status"], found["false_pass"]["numerator"], found["false_pass"]["denominator"]) == (
        "scored",
        11,
        102,
    )
    assert (weak["pass_rate"]["value"], strong["pass_rate"]["numerator"]) == (0.55, 191)
    assert weak["corrected"]["value"] == pytest.approx((0.55 - 11 / 102) / (1 - 11 / 102))
    assert weak["corrected"]["lower"] < 0.5 < weak["corrected"]["upper"]
    assert any("not proven on the answers of strong, weak" in note for note in found["notes"])
    assert command_json(*scoring(checkout, rows, "--min-pass", 0.9), exit_code=1)["calls"]["made"] == 0
    assert not list((checkout / "store").glob("*/"))


@pytest.mark.parametrize(
    ("least", "code", "opening"), [(0.9, 0, "Passed"), (0.94, 3, "Inconclusive"), (0.99, 1, "Failed")]
)
def test_min_pass_goes_by_the_interval(checkout, least, code, opening):
    result = command(*scoring(checkout, answers(200, 1000, 20), "--min-pass", least, without=("label", "model")))
    assert (result.exit_code, result.stdout.split(":")[0], "95.5% (91.6-97.9)" in result.stdout) == (
        code,
        opening,
        True,
    )


def test_copies_prove_no_more_and_abstentions_and_errors_never_pass(checkout):
    copies = [row | {"id": f"{row['id']}-{i}"} for row in answers(10, 1001, 999) for i in range(20)]
    assert (
        command_json(*scoring(checkout, copies, "--min-pass", 0.9), exit_code=3)["systems"][0]["pass_rate"]["value"]
        == 1
    )
    rows = answers(60, 1001, 999) + answers(25, 1100, 999, output="shrug") + answers(15, 1200, 999, output="crash")
    (found,) = command_json(*scoring(checkout, rows, "--min-pass", 0.8), exit_code=1)["systems"]
    assert (found["pass_rate"]["value"], found["abstained"], found["errors"]) == (0.6, 25, 15)
    assert (found["corrected"]["value"], found["corrected"]["upper"]) == (pytest.approx(0.6), 1)


def test_a_judge_is_refused_without_the_role_on_every_slice_of_the_file(checkout):
    rows = answers(30, 1000, 3)
    refused = command_json(*scoring(checkout, rows, judge="pushover"), exit_code=1)
    assert (refused["status"], refused["systems"], refused["calls"]["made"]) == ("refused", [], 0)
    explored = command_json(*scoring(checkout, rows, "--exploration", judge="pushover"))
    assert (explored["systems"][0]["pass_rate"]["value"], explored["systems"][0]["corrected"]["value"]) == (1, None)
    assert "prove nothing" in explored["notes"][0]

    mixed = command(*scoring(checkout, rows + answers(1, 2000, 3, language="tr")))
    assert (mixed.exit_code, "language=tr" in mixed.stdout, "language=en" in mixed.stdout) == (1, True, False)
    assert command_json(*scoring(checkout, rows, "--role", "release_blocking"), exit_code=1)["status"] == "refused"
    late = requal.score(checkout / "new.csv", judge="careless", project=checkout, now=datetime.now(UTC) + timedelta(31))
    assert late.refused[0].state == "expired"
    (checkout / "judges.py").write_text(CODE.replace("Surely", "Truly"))
    assert command_json(*scoring(checkout, rows), exit_code=1)["refused"][0]["state"] == "version_changed"


def test_a_recorded_judge_scores_a_file_that_holds_its_verdicts(checkout):
    found = command_json(*scoring(checkout, answers(30, 999, 3), judge="logged", without=()))
    assert found["systems"][0]["pass_rate"]["numerator"] == 20


def test_each_use_of_the_acceptance_split_is_logged(project):
    words = ("score", "--acceptance", "--project", project, "--judge")
    assert (command(*words, "pushover").exit_code, stored(project, "acceptance_uses")) == (1, [])
    first, second = command_json(*words, "careless"), command_json(*words, "careless", "--min-pass", 0.7)
    assert [(s["system"], s["pass_rate"]["numerator"], s["items"]) for s in first["systems"]] == [
        ("candidate", 82, 100)
    ]
    assert (second["acceptance_uses"], second["calls"]["made"], "scored 2 times" in second["notes"][-1]) == (2, 0, True)
    assert [use["min_pass"] for use in stored(project, "acceptance_uses")] == [None, 0.7]


def test_an_outage_is_no_verdict_on_the_product(tmp_path):
    with Provider(lambda asked: Status(500)) as provider:
        mini = {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url, "retries": 0}
        make_project(tmp_path, judges=[mini])
        result = command(*scoring(tmp_path, sums(3), "--exploration", "--min-pass", 0.5, judge="mini"))
    assert (result.exit_code, result.stdout) == (4, "")


@pytest.mark.parametrize(
    ("rows", "more", "without", "told"),
    [
        (answers(2, 0, 3), ("--min-pass", 90), (), "--min-pass 0.9"),
        (answers(2, 0, 3), ("--acceptance",), (), "Give one of the two"),
        (answers(2, 0, 3), ("--source", "item.csv"), (), 'Did you mean "items.csv"'),
        (answers(2, 0, 3), (), ("language",), '"language"'),
        (answers(2, 0, 3), (), ("output",), '"output"'),
        (answers(2, 0, 3) * 2, (), (), "new.csv, row 4: duplicate id"),
    ],
)
def test_bad_input(checkout, rows, more, without, told):
    result = command(*scoring(checkout, rows, *more, without=without))
    assert (result.exit_code, result.stdout) == (2, "")
    assert told in result.stderr


def test_an_empty_file_passes_no_check(checkout):
    words = scoring(checkout, answers(1, 0, 3), "--min-pass", 0.5)
    (checkout / "new.csv").write_text("id,input,output,language\n")
    result = command(*words)
    assert (result.exit_code, "new.csv" in result.stderr) == (2, True)
