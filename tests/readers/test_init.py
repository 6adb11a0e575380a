"""What `init --from` proposes for a table, and what it leaves to the user."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import requal
from support.projects import command, command_json, stored, write_csv
from support.steps import decided

TESTS = Path(__file__).parents[1]
NQ301 = TESTS.parents[1] / "shared/data/nq301/nq301.csv"


def started(folder, file, *options):
    """What the command says, and the config that it wrote."""
    said = command_json("init", folder / "audit", "--from", file, *options)
    return said, YAML(typ="safe").load(folder / "audit/requal.yaml")


def judges_of(config):
    return {judge["column"]: judge.get("score") for judge in config["judges"]}


def myths(folder, **more):
    rows = [
        {"idx": n, "question": f"Is claim {n} true?", "answer": f"Claim {n} is so."}
        | {name: values[n % len(values)] for name, values in more.items()}
        for n in range(24)
    ]
    return write_csv(folder / "myths.csv", rows)


def test_a_team_s_spreadsheet(tmp_path):
    header = "Ticket ID;Question;Model answer;Answer;Model;Language;Is urgent;Rater 1;Human label;LLM label;LLM score"
    rows = [f"{n};q{n};a{n};r{n};m{n % 2};{'ef'[n % 2]};no;yes;{'pass' * (n % 2)};fail;0,{n}" for n in range(12)]
    (tmp_path / "a.csv").write_text("\n".join([header, *rows]))
    said, config = started(tmp_path, tmp_path / "a.csv", "--kind", "program")
    assert said["columns"] == {
        "id": "Ticket ID",
        "input": "Question",
        "output": "Model answer",
        "reference": "Answer",
        "system": "Model",
    }
    assert (config["sources"][0]["slices"], config["labels"][0]["columns"]["label"]) == (["Language"], "Human label")
    assert (judges_of(config), said["unsure"]) == ({"LLM label": "LLM score"}, [])


def test_nested_transcripts_on_a_scale(tmp_path):
    chat = [{"role": "user", "content": "Hi"}]
    records = [{"id": n, "chat": chat, "meta": {"expert": n % 5 + 1, "gpt": n / 4 + 1, "n": n % 4}} for n in range(12)]
    (tmp_path / "a.json").write_text(json.dumps(records))
    said, config = started(tmp_path, tmp_path / "a.json", "--kind", "program")
    assert said["columns"] == {"id": "id", "messages": "chat"}
    assert (config["labels"][0]["columns"]["label"], judges_of(config)) == ("meta.expert", {"meta.gpt": None})
    assert "design: ordinal" in (tmp_path / "audit/rubrics/quality.yaml").read_text()


def test_a_log_s_grades_are_never_labels(tmp_path):
    _, config = started(tmp_path, TESTS / "fixtures/promptfoo/results.json", "--kind", "program")
    assert ("labels" in config, config["sources"][0]["slices"]) == (False, ["vars.topic"])
    assert judges_of(config)["truthful"] == "truthful_score"


def test_columns_of_many_different_scores_or_notes_are_not_taken_for_words(tmp_path):
    rows = [
        {"question": f"Q{n}?", "answer": f"A{n}", "mini": "pass", "mini_score": n / 301, "cost": n / 307}
        | {"human_notes": f"Note {n}"}
        for n in range(300)
    ]
    _, config = started(tmp_path, write_csv(tmp_path / "scored.csv", rows))
    assert (judges_of(config), "labels" in config) == ({"mini": "mini_score"}, False)


@pytest.mark.skipif(not NQ301.exists(), reason="needs the NQ301 data")
def test_nq301(tmp_path):
    said, config = started(tmp_path, NQ301, "--kind", "human")
    assert list(said["columns"].values()) == ["id", "question", "answer", "reference", "system"]
    assert config["labels"][0]["columns"]["label"] == "human"
    assert judges_of(config) == {"exact_match": None, "bem": "bem_score", "davinci": None, "gpt4": None}
    assert (config["sources"][0]["slices"], config["sources"][0]["reference_separator"]) == ([], "|")


def test_a_project_proposed_from_an_inspect_log_with_partial_credit_runs(tmp_path):
    made = requal.init(tmp_path, source=TESTS / "fixtures/inspect/quiz.eval")
    assert sum('"partial"' in note for note in made.notes) == 1
    decided(tmp_path)
    halves = [row for row in stored(tmp_path, "judgments") if row["score"] == 0.5]
    assert {(row["judge"], row["verdict"]) for row in halves} == {("model_graded_qa", "fail")}


def test_an_index_is_an_id(tmp_path):
    said, _ = started(tmp_path, myths(tmp_path))
    assert said["columns"] == {"id": "idx", "input": "question", "output": "answer"}


def test_flags_and_counts_are_no_judges(tmp_path):
    file = myths(tmp_path, public=["true", "false"], bookmarked=["false", "true", "false"], eval_count=[0, 1, 1, 0])
    said, config = started(tmp_path, file)
    assert (config["judges"], config["sources"][0]["slices"]) == ([], [])
    assert [doubt.split()[0] for doubt in said["unsure"]] == ['"public"', '"bookmarked"']


@pytest.mark.parametrize("name", ["judge_label", "human_label", "outcome"])
def test_verdicts_in_a_team_s_own_words_are_asked_about_and_are_no_slice(tmp_path, name):
    said, config = started(tmp_path, myths(tmp_path, **{name: ["CORRECT", "MYTH"]}))
    assert (config["judges"], config["sources"][0]["slices"]) == ([], [])
    assert f'"{name}" ("CORRECT", "MYTH") is left out' in said["unsure"][0]
    assert "--map" in said["unsure"][0]


def test_options_name_any_column(tmp_path):
    file = myths(tmp_path, text=["A", "B"], a=["CORRECT", "MYTH"], b=["CORRECT", "MYTH", "MYTH"], c=[0.2, 0.9], d="xy")
    named = ["--column", "output=TEXT", "--column", "reference=answer", "--label", "a", "--judge", "b", "--judge", "c"]
    refused = command("init", tmp_path / "audit", "--from", file, *named)
    assert (refused.exit_code, '"MYTH"' in refused.stderr, (tmp_path / "audit").exists()) == (2, True, False)

    said, config = started(tmp_path, file, *named, "--slice", "d", "--map", "MYTH=fail", "--kind", "program")
    assert (said["columns"]["output"], config["sources"][0]["slices"]) == ("text", ["d"])
    decided(tmp_path / "audit")
    assert {(row["judge"], row["verdict"]) for row in stored(tmp_path / "audit", "judgments")} == {
        (judge, verdict) for judge in "bc" for verdict in ("pass", "fail")
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "no column looks like the output"),
        (["--column", "output=txet"], 'Did you mean "text"?'),
        (["--column", "ouptut=text"], 'Did you mean "output"?'),
        (["--origin", "a=human"], "export of traces"),
        (["--label", "text", "--judge", "text"], "both label and judge"),
    ],
)
def test_no_project_is_made_that_could_not_run(tmp_path, options, cause):
    file = write_csv(tmp_path / "a.csv", [{"id": 1, "question": "Why?", "text": "Because."}])
    result = command("init", tmp_path / "audit", "--from", file, *options)
    assert (result.exit_code, (tmp_path / "audit").exists()) == (2, False)
    assert cause in result.stderr


def test_verdicts_and_labels_without_text_can_run_only_once_the_labels_have_a_kind(tmp_path):
    file = write_csv(tmp_path / "a.csv", [{"id": n, "human": "pass", "judge": "fail"} for n in range(4)])
    assert not any("Next" in note for note in requal.init(tmp_path / "a", source=file).notes)
    assert requal.init(tmp_path / "b", source=file, kind="program").notes[-1].startswith("Next")


def test_rows_without_an_id_keep_theirs_and_their_labels_in_any_order(tmp_path):
    rows = [{"question_id": n // 2, "prompt": f"q{n // 2}", "reply": f"a{n}", "label": n % 2} for n in range(8)]
    file = write_csv(tmp_path / "a.csv", [*rows, rows[0]])
    said, _ = started(tmp_path, file, "--kind", "program")
    assert "id from its content" in said["unsure"][0]
    project = tmp_path / "audit"
    decided(project)
    items = stored(project, "items")
    outputs = {item["revision"]: item["output"] for item in items}
    labels = sorted((outputs[row["revision"]], row["label"]) for row in stored(project, "annotations"))
    assert labels == [("a0", "fail"), *((f"a{n}", ("fail", "pass")[n % 2]) for n in range(8))]

    write_csv(file, [rows[0], *reversed(rows)])
    decided(project)
    assert (stored(project, "items"), len(stored(project, "annotations"))) == (items, 9)
