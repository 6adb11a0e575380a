import json
import zipfile
from pathlib import Path

import pytest

from requal.config.sources import ItemColumns
from requal.errors import InputError
from requal.readers.logs import default_columns
from requal.readers.tables import read_table
from support.logs import whole

FIXTURES = Path(__file__).parents[1] / "fixtures"
INSPECT = FIXTURES / "inspect"


@pytest.fixture
def log():
    return json.loads((INSPECT / "quiz.json").read_text())


def test_inspect():
    table = whole(INSPECT / "quiz.eval")
    assert table["id"] == ["007", "partial", "sum", "ungraded", "wrong"]
    assert table["model_graded_qa"] == ["pass", "partial", "pass", None, "fail"]
    assert table["model_graded_qa_score"] == ["1", "0.5", "1", None, "0"]
    assert table["includes"] == ["pass", "fail", "pass", "pass", "fail"]
    assert table["reference"][0] == '["eight", "8"]'
    assert (table["system"][2], table["output"][2], table["metadata.topic"][2]) == (
        "mockllm/pupil",
        "It is 42.",
        "sums",
    )
    assert json.loads(table["messages"][2])[1:3] == [
        {
            "role": "assistant",
            "content": "tool call for tool add",
            "tool_calls": [{"name": "add", "arguments": '{"x": 19, "y": 23}'}],
        },
        {"role": "tool", "content": "42", "name": "add"},
    ]
    assert "Private thoughts" not in str(table)


@pytest.mark.parametrize("name", ["quiz.json", "quiz-chunked.eval"])
def test_inspect_formats_agree(name):
    assert whole(INSPECT / name) == whole(INSPECT / "quiz.eval")


def test_an_unfinished_deflate_log_with_a_retried_sample(tmp_path, log):
    samples = log.pop("samples")
    with zipfile.ZipFile(tmp_path / "old.eval", "w", zipfile.ZIP_DEFLATED) as archive, pytest.warns(match="Duplicate"):
        archive.writestr("_journal/start.json", json.dumps(log))
        for sample in [samples[0] | {"scores": None}, *samples]:
            archive.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps(sample))
    assert whole(tmp_path / "old.eval") == whole(INSPECT / "quiz.eval")


def test_a_damaged_member_is_refused(tmp_path):
    data = bytearray((INSPECT / "quiz.eval").read_bytes())
    data[data.index(b"samples/007") + 500] ^= 1
    (tmp_path / "a.eval").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        whole(tmp_path / "a.eval")


@pytest.mark.parametrize(
    ("score", "column", "verdict"),
    [
        ({"value": "I", "explanation": "Grade not found in model output: hm"}, "qa", None),
        ({"value": 0, "reason": "scoring_failed"}, "qa", None),
        ({"value": "I", "history": [{"value": "C"}, {"value": "I"}]}, "qa", "pass"),
        ({"value": 0, "reason": "zeroed", "history": [{"value": "C"}, {"value": 0, "reason": "zeroed"}]}, "qa", "pass"),
        ({"value": "I", "history": [{"value": "I", "provenance": {"author": "a script"}}]}, "qa", None),
        ({"value": False}, "qa", "fail"),
        ({"value": 1}, "qa", "1"),
        ({"value": {"tone": "C"}}, "qa.tone", "pass"),
    ],
)
def test_inspect_scores(tmp_path, log, score, column, verdict):
    log["samples"][0]["scores"] = {"qa": score, "output": {"value": "I"}}
    (tmp_path / "a.json").write_text(json.dumps(log))
    table = whole(tmp_path / "a.json")
    assert table[column][0] == verdict
    assert table["output"][0].startswith("A spider") and table["output-2"][0] == "fail"


def saved(tmp_path, log):
    (tmp_path / "a.json").write_text(json.dumps(log))
    return tmp_path / "a.json"


def test_excluded_and_invalidated_samples_are_left_out_with_a_warning(caplog):
    table = whole(INSPECT / "quiz-struck.json")
    assert (table["id"], table["__row__"]) == (["partial", "ungraded", "wrong"], [2, 4, 5])
    assert caplog.text.count("left out 2 of 5 samples") == 1


def test_a_log_whose_samples_are_all_invalidated_is_refused(tmp_path, log):
    log["samples"] = [sample | {"invalidation": {"author": "a script"}} for sample in log["samples"]]
    with pytest.raises(InputError, match="excluded or invalidated"):
        whole(saved(tmp_path, log))


@pytest.mark.parametrize(
    ("completion", "output"),
    [
        ("<think>Nine?\nNo.</think>\n\nEight.", "Eight."),
        (' <think signature="abc">Nine?</think><think>No.</think>Eight.', "Eight."),
        ("<think>Nine, or", None),
        ("Write <think>it</think> so.", "Write <think>it</think> so."),
        ("<thinker>Rodin</thinker>", "<thinker>Rodin</thinker>"),
    ],
)
def test_an_opening_thought_is_no_part_of_the_output(tmp_path, log, completion, output):
    log["samples"][0]["output"]["completion"] = completion
    assert whole(saved(tmp_path, log))["output"][0] == output


@pytest.mark.parametrize("name", ["inspect/quiz.eval", "inspect/quiz.json", "promptfoo/results.jsonl"])
def test_a_log_needs_no_columns(name):
    columns = default_columns(FIXTURES / name)
    assert ItemColumns(**columns).output == "output"
    assert read_table(FIXTURES / name, columns)["input"].null_count == 0


@pytest.mark.parametrize(("name", "text"), [("a.csv", "id\n1"), ("a.jsonl", '{"id": 1}'), ("a.json", '[{"id": 1}]')])
def test_other_files_have_no_default_columns(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert default_columns(tmp_path / name) == {}
