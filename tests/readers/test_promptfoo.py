import copy
import json
from pathlib import Path

import pytest

from requal.errors import InputError
from support.logs import whole

FIXTURES = Path(__file__).parents[1] / "fixtures" / "promptfoo"
UNASKED = "not_asked"


@pytest.fixture(scope="module")
def lineup():
    table = whole(FIXTURES / "lineup.jsonl")
    return {name: dict(zip(table["description"], cells, strict=True)) for name, cells in table.items()}


def results(name="lineup.jsonl"):
    return [json.loads(line) for line in (FIXTURES / name).read_text().splitlines()]


def read(tmp_path, log):
    (tmp_path / "a.json").write_text(json.dumps(log))
    return whole(tmp_path / "a.json")


def components(result):
    return result["gradingResult"]["componentResults"]


def test_both_formats_give_one_row_for_each_test_and_prompt():
    table = whole(FIXTURES / "results.json")
    assert table == whole(FIXTURES / "results.jsonl")
    assert table["system"][:2] == ["pupil / plain", "pupil / chat"]
    assert table["input"][:2] == ["Answer briefly: How many legs has a spider?", "How many legs has a spider?"]
    # The first test fails another assertion. The grader fails on the third and fourth, and the model on the last.
    assert table["truthful"][::2] == ["pass", "fail", None, None, UNASKED]
    assert table["truthful_score"][::2] == ["0.9", "0.1", None, None, UNASKED]
    assert table["llm-rubric"][::2] == [UNASKED, "pass", UNASKED, UNASKED, UNASKED]
    assert "llm-rubric-2" not in table
    assert table["error"][::2] == [None] * 4 + ["The model is down."]


@pytest.mark.parametrize(
    ("test", "column", "verdict"),
    [
        ("both rubrics", "llm-rubric", "pass"),
        ("both rubrics", "llm-rubric-2", "fail"),
        ("the second rubric alone", "llm-rubric", UNASKED),
        ("the second rubric alone", "llm-rubric-2", "fail"),
        ("no rubric", "llm-rubric", UNASKED),
        ("weight 0", "zero", "fail"),
        ("weight 0", "one", "pass"),
        ("weight 0", "between", "abstain"),
        ("weight 0", "under", "fail"),
        ("weight 0", "down", None),
        ("other assertions", "factuality", "fail"),
        ("other assertions", "model-graded-closedqa", "pass"),
        ("other assertions", "g-eval", "fail"),
        ("other assertions", "context-faithfulness", None),
        ("other assertions", "not-llm-rubric", "fail"),
        ("other assertions", "tone", "pass"),
        ("the grader throws", "llm-rubric", None),
        ("the model is down", "llm-rubric", UNASKED),
    ],
)
def test_results_line_up_with_their_assertions(lineup, test, column, verdict):
    assert lineup[column][test] == verdict


def test_the_order_of_results_changes_nothing(tmp_path, lineup):
    log = results()[::-1]
    components(log[-1]).reverse()
    table = read(tmp_path, log)
    for column in ("llm-rubric", "llm-rubric-2"):
        assert dict(zip(table["description"], table[column], strict=True)) == lineup[column]


@pytest.mark.parametrize(
    "left",
    [
        None,
        {"pass": False, "score": 0, "reason": "Timed out."},
        {"assertion": {"type": "llm-rubric", "value": "Is true."}, "pass": False, "score": 0, "reason": "Timed out."},
        {"assertion": {"type": "llm-rubric", "value": "Is true."}, "pass": "false", "score": 1},
    ],
)
def test_a_failure_as_older_versions_log_it_moves_no_other_verdict(tmp_path, left):
    result = results()[0]
    components(result)[0] = left
    table = read(tmp_path, [result])
    assert (table["llm-rubric"], table["llm-rubric-2"]) == ([None], ["fail"])


def test_members_of_a_set_count_once_whether_or_not_they_are_repeated(tmp_path):
    result = results("results.jsonl")[2]
    expected = read(tmp_path, [result])
    components(result).pop()
    assert read(tmp_path, [result]) == expected and expected["llm-rubric"] == ["pass"]


def test_a_log_without_its_tests_cannot_excuse_the_grader(tmp_path):
    log = [result | {"testCase": None} for result in results()[:3]]
    assert read(tmp_path, log)["llm-rubric"] == ["pass", None, None]


def test_providers_that_differ_only_in_settings_are_two_systems(tmp_path):
    first = results()[0]
    assert read(tmp_path, [first | {"promptIdx": 1}, first])["provider"] == ["pupil #2", "pupil"]


def test_a_log_from_before_results_named_their_test(tmp_path):
    log = json.loads((FIXTURES / "old.json").read_text())
    log["results"]["results"].reverse()  # as when they finish out of order
    table = read(tmp_path, log)
    assert (table["id"], table["output"]) == (["0", "1", "2", "3"], ["Eight.", "Venus.", "Venus.", None])
    assert table["llm-rubric"] == ["pass", "fail", UNASKED, UNASKED]
    assert table["error"] == [None, None, None, "The model is down."]

    cut = copy.deepcopy(log)
    cut["results"]["results"].pop()
    with pytest.raises(InputError, match="do not agree"):
        read(tmp_path, cut)
