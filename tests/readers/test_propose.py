import json
from pathlib import Path

import pytest

import requal
from requal.readers.propose import RecordedJudge, propose
from support.projects import stored
from support.steps import decided

TESTS = Path(__file__).parents[1]
NQ301 = TESTS.parents[1] / "shared/data/nq301/nq301.csv"


def test_a_team_s_spreadsheet(tmp_path):
    header = "Ticket ID;Question;Model answer;Answer;Model;Language;Is urgent;Rater 1;Human label;LLM label;LLM score"
    rows = [f"{n};q{n};a{n};r{n};m{n % 2};{'ef'[n % 2]};no;yes;{'pass' * (n % 2)};fail;0,{n}" for n in range(12)]
    (tmp_path / "a.csv").write_text("\n".join([header, *rows]))
    found = propose(tmp_path / "a.csv")
    assert found.columns == {
        "id": "Ticket ID",
        "input": "Question",
        "output": "Model answer",
        "reference": "Answer",
        "system": "Model",
    }
    assert (found.rows, found.slices, found.labels) == (12, ("Language",), ("Human label", "Rater 1"))
    assert found.judges == (RecordedJudge("LLM label", "LLM score"),)


def test_nested_transcripts_on_a_scale(tmp_path):
    chat = [{"role": "user", "content": "Hi"}]
    records = [{"id": n, "chat": chat, "meta": {"expert": n % 5 + 1, "gpt": n / 4 + 1}} for n in range(12)]
    (tmp_path / "a.json").write_text(json.dumps(records))
    found = propose(tmp_path / "a.json")
    assert (found.columns, found.design) == ({"id": "id", "messages": "chat"}, "ordinal")
    assert (found.labels, found.judges) == (("meta.expert",), (RecordedJudge("meta.gpt"),))


def test_a_log_s_grades_are_never_labels():
    found = propose(TESTS / "fixtures/promptfoo/results.json")
    assert (found.labels, found.slices) == ((), ("vars.topic",))
    assert found.judges[0] == RecordedJudge("truthful", "truthful_score")


@pytest.mark.skipif(not NQ301.exists(), reason="needs the NQ301 data")
def test_nq301():
    found = propose(NQ301)
    assert list(found.columns.values()) == ["id", "question", "answer", "reference", "system"]
    assert found.labels == ("human", "annotator1", "annotator2", "annotator3")
    assert {judge.column: judge.score for judge in found.judges} == {
        "exact_match": None,
        "bem": "bem_score",
        "davinci": None,
        "gpt4": None,
    }
    assert (found.slices, found.reference_separator) == ((), "|")


def test_a_project_proposed_from_an_inspect_log_with_partial_credit_runs(tmp_path):
    started = requal.init(tmp_path, source=TESTS / "fixtures/inspect/quiz.eval")
    assert sum('"partial"' in note for note in started.notes) == 1
    decided(tmp_path)
    halves = [row for row in stored(tmp_path, "judgments") if row["score"] == 0.5]
    assert {(row["judge"], row["verdict"]) for row in halves} == {("model_graded_qa", "fail")}
