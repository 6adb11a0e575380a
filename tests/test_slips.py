"""The slips of a first audit, and whether requal points the way on."""

import json

import pytest

import requal
from requal.config.rubric import FIRST_QUESTIONS
from support.labelling import answered, sampled_project, send_back
from support.projects import RUBRIC, command, make_project, sums, write_csv

TWO = RUBRIC | {"criteria": [*RUBRIC["criteria"], {"id": "polite", "question": "Is it polite?"}]}


def test_a_command_in_the_wrong_folder_names_the_project_nearby(tmp_path, monkeypatch):
    (make_project(tmp_path / "my audit", sums(3)) / "packets").mkdir()
    for folder, way in ((tmp_path, "--project 'my audit'."), (tmp_path / "my audit" / "packets", "--project ...")):
        monkeypatch.chdir(folder)
        assert way in command("status").stderr


def test_a_sheet_that_was_filled_in_but_not_imported_is_the_next_step(tmp_path):
    project, rows = sampled_project(tmp_path)
    sheet = "packets/round-1-first.csv"
    write_csv(project / sheet, rows[:5] + [row | {"label": ""} for row in rows[5:]])
    assert f'"requal labels import {sheet} --kind human"' in requal.run(project).next_steps[0]
    requal.import_labels(project / sheet, kind="program", project=project)
    assert [(packet.filled, packet.items) for packet in requal.sample(project).packets] == [(None, 7)]


def test_a_packet_on_two_criteria_counts_each_item_once(tmp_path):
    project = make_project(tmp_path, sums(12), labels=[], rubric=TWO)
    assert "Label 12 items (24 questions)," in command("sample", "--project", project, "--format", "csv").stdout
    assert "--criterion" in command("gate", "--project", project, "--judge", "adder", "--role", "monitoring").stderr


def test_the_question_that_init_wrote_is_pointed_out_before_anyone_labels(tmp_path):
    rubric = RUBRIC | {"criteria": [{"id": "quality", "question": FIRST_QUESTIONS["pointwise"]}]}
    project, _ = sampled_project(tmp_path, rubric=rubric)
    assert requal.run(project).next_steps[0].startswith("write your own question")
    assert "until there are labels" in command("run", "--project", project, "--dry-run").stdout

    (project / "rubric.yaml").write_text(json.dumps(RUBRIC))
    assert requal.run(project).next_steps[0].startswith("label 12 items")
    with pytest.raises(requal.InputError, match='the criterion "quality", which no rubric has any more'):
        send_back(project, answered(project / "packets" / "round-1-first.csv"))


def test_a_key_of_the_metadata_is_offered_as_a_slice_and_its_bare_name_is_explained(tmp_path):
    runs = [
        {"id": f"t{n}", "trace_id": f"t{n}", "run_type": "chain", "name": "sum", "start_time": "2026-01-01T00:00:00"}
        | {"inputs": {"question": row["input"]}, "outputs": {"answer": row["output"]}}
        | {"extra": {"metadata": {"language": row["language"], "user": f"u{n}"}}}
        for n, row in enumerate(sums(8))
    ]
    (export := tmp_path / "runs.jsonl").write_text("\n".join(map(json.dumps, runs)))
    told = command("init", tmp_path / "a", "--from", export).stdout
    assert 'each value of "metadata.language", add --slice "metadata.language"' in told
    assert '"metadata.language"' in command("init", tmp_path / "b", "--from", export, "--slice", "language").stderr


@pytest.fixture
def first_round(tmp_path):
    """60 of 300 items are labelled. `shaky` passes a few too many failures, which hundreds of labels would settle."""
    rows = [row | {"exact": row["label"]} for row in sums(300)]
    rows = [row | {"shaky": "pass" if n % 30 < 9 else row["label"]} for n, row in enumerate(rows)]
    judges = [{"name": name, "type": "column", "column": name} for name in ("exact", "shaky")]
    labels = [{"path": "labels.csv", "kind": "program", "blind": True}]
    project = make_project(tmp_path, rows, judges=judges, labels=labels, source={"slices": ["language"]})
    write_csv(project / "labels.csv", [{"id": row["id"], "label": row["label"]} for row in rows[:60]])
    return project, requal.run(project)


def test_a_judge_that_looks_set_to_fail_does_not_size_the_draw_and_its_forecast_owns_up_to_the_shortage(first_round):
    project, audit = first_round
    assert audit.result("shaky").decisions["monitoring"].more_labels > 240
    (shaky,) = (answer for answer in audit.answers if answer.judge == "shaky")
    assert "Only 240 items can still be labelled" in " ".join(shaky.details)

    assert audit.next_steps[1].startswith('to let "requal score" use exact on language=en, language=tr')
    assert 0 < requal.sample(project, role="monitoring", formats=["csv"]).added < 120


@pytest.mark.parametrize(("scored", "development"), [(True, 0.25), (False, 0.25), (True, 0)])
def test_a_refused_recorded_judge_is_sent_to_tune_if_that_has_something_to_try(tmp_path, scored, development):
    rows = [row | {"said": "pass", "score": 0.9 if row["label"] == "pass" else 0.6} for row in sums(90)]
    judges = [{"name": "lax", "type": "column", "column": "said"} | ({"score": "score"} if scored else {})]
    splits = {"development": development, "qualification": 1 - development}
    step = requal.run(make_project(tmp_path, rows, judges=judges, splits=splits)).next_steps[0]
    assert "record its verdicts again" in step
    assert ('"requal tune --judge lax"' in step) == (scored and development > 0)


def test_a_cascade_that_consults_a_revoked_judge_is_named(tmp_path):
    judges = [
        {"name": "adder", "type": "python", "function": "judges:adder"},
        {"name": "pushover", "type": "python", "function": "judges:pushover"},
        {"name": "both", "type": "cascade", "stages": [{"judge": "pushover", "stop_on": ["fail"]}, {"judge": "adder"}]},
    ]
    project = make_project(tmp_path, sums(33), judges=judges)
    requal.run(project)
    signed = ("--project", project, "--by", "ada", "--reason", "it cannot add")
    warning = "both keeps its role on correct, but it relies on adder, whose role was revoked."
    assert warning in command("revoke", "--judge", "adder", *signed).stdout
    assert warning in command("report", "--project", project).stdout
    assert warning not in command("revoke", "--judge", "both", *signed).stdout


def test_a_revocation_needs_no_other_judges_files(tmp_path):
    judges = [
        {"name": "logged", "type": "column", "column": "label"},
        {"name": "adder", "type": "python", "function": "judges:adder"},
        {"name": "both", "type": "panel", "members": ["logged", "adder"]},
    ]
    project = make_project(tmp_path, sums(33), judges=judges)
    requal.run(project)
    (project / "judges.py").unlink()
    told = requal.revoke(project, judge="logged", by="ada", reason="doubts")
    assert {(row.judge, row.role) for row in told.authority} == {("logged", "exploration")}
