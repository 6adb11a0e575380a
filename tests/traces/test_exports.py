"""Reading each tool's export into items."""

import gzip
import json
import random

import pytest

from requal.readers import cells
from requal.readers.selection import Selection
from requal.readers.tables import read_table
from requal.readers.traces import assembly, workers
from requal.readers.traces.scores import FEEDBACK, Feedback
from support.projects import command, make_project, stored
from support.steps import decided
from support.traces import EXPORTS, FIXTURES, TURNS, items_in, observation, records_in, score, sums, write_lines


def refusal(tmp_path, file, *options):
    result = command("init", tmp_path / "audit", "--from", file, *options)
    assert (result.exit_code, (tmp_path / "audit").exists()) == (2, False)
    assert file.name in result.stderr
    return result.stderr


@pytest.mark.parametrize("name", EXPORTS)
def test_a_trace_is_an_item(name):
    items = items_in(FIXTURES / name)
    assert [(item["input"], item["output"], item["context"]) for item in items] == TURNS
    assert [item["cluster"] for item in items] == ["chat-1", "chat-1", "chat-2", "chat-3"]
    assert {item["model"] for item in items} == {"shop-small"}
    assert ["messages" in item for item in items] == [False, True, False, False]
    asked, call, result, answer = (m for m in json.loads(items[1]["messages"]) if m["role"] != "system")
    assert (asked["content"], answer["content"]) == TURNS[1][:2]
    assert (call["tool_calls"][0]["name"], result["content"]) == ("look_up_order", "order 17: shipped")


@pytest.mark.parametrize("name", EXPORTS)
def test_a_gzipped_export_gives_the_same_items(tmp_path, name):
    packed = tmp_path / f"{name}.gz"
    packed.write_bytes(gzip.compress((FIXTURES / name).read_bytes()))
    assert items_in(packed) == items_in(FIXTURES / name)


@pytest.mark.parametrize("name", ["otel.jsonl", "phoenix.jsonl", "langfuse.json", "langsmith.jsonl", "mlflow.jsonl"])
def test_order_repeats_and_layout_change_nothing(tmp_path, name):
    records = records_in(name) * 2
    random.Random(0).shuffle(records)
    (tmp_path / "array.json").write_text(json.dumps(records, indent=2))
    for file in (tmp_path / "array.json", write_lines(tmp_path / "lines.json", records)):
        assert items_in(file) == items_in(FIXTURES / name)


def test_several_processes_and_buckets_give_the_same_items_and_errors(tmp_path, monkeypatch):
    records = sums(60) + [score(f"t{n}", "EVAL", n % 2) for n in range(60)]
    for name, content in (("a.json", records), ("b.json", records), ("c.json", [*records, {"note": 1}])):
        (tmp_path / name).write_text(json.dumps(content))
    alone = items_in(tmp_path / "a.json")
    monkeypatch.setattr(assembly, "SHARED_FROM_BYTES", 0)
    monkeypatch.setattr(assembly, "BUCKET_BYTES", 3000)
    monkeypatch.setattr(workers, "available", lambda: 2)
    assert items_in(tmp_path / "b.json") == alone
    assert "row 121" in refusal(tmp_path, tmp_path / "c.json")


def test_an_evaluator_or_a_failed_call_gives_no_answer(tmp_path):
    spans = [
        observation("root", "Why?"),
        observation("draft", "Why?", "A draft.", parent="root", kind="GENERATION", second=1),
        observation("final", "Why?", parent="root", kind="GENERATION", second=2, level="ERROR"),
        observation("check", "Good?", "pass", parent="root", kind="EVALUATOR", second=3),
    ]
    (item,) = items_in(write_lines(tmp_path / "a.jsonl", spans))
    assert (item["input"], item.get("output"), item["error"]) == ("Why?", None, "error")


def test_a_score_of_a_step_is_not_the_trace_s(tmp_path):
    spans = [observation("root", "Why?", "So."), observation("search", "Why?", ["A"], parent="root", kind="RETRIEVER")]
    file = write_lines(tmp_path / "a.jsonl", [*spans, score("t", "EVAL", 1, observationId="search")])
    assert "llm.correct" not in items_in(file)[0]
    assert items_in(file, where={"type": ["retriever"]})[0]["llm.correct"] == "1"


@pytest.mark.parametrize("changed", ["EVAL", "ANNOTATION"])
def test_a_later_edit_does_not_make_feedback_blind(tmp_path, changed):
    """The verdict was there first, or the person changed their answer once it was."""
    minutes = {"EVAL": 2, "ANNOTATION": 3 if changed == "EVAL" else 1}
    edit = {changed: {"updatedAt": "2026-03-02T11:00:00Z"}}
    scores = [score("t0", source, 1, minute=minute, **edit.get(source, {})) for source, minute in minutes.items()]
    file = write_lines(tmp_path / "a.jsonl", sums(1) + scores)
    (cell,) = read_table(file, {FEEDBACK: FEEDBACK}, selection=Selection("traces"))[FEEDBACK].to_pylist()
    assert Feedback(*json.loads(cell)[0]).is_beside_verdict


TEXT_KEYS = ("input", "output", "messages", "spanInputs", "spanOutputs", "arguments", "result", "documents", "query")


def without_text(value):
    if isinstance(value, list):
        return [without_text(each) for each in value if not (isinstance(each, dict) and holds_text(each.get("key")))]
    if isinstance(value, dict):
        return {key: without_text(each) for key, each in value.items() if not holds_text(key)}
    return value


def holds_text(key):
    return any(word in (key or "") for word in TEXT_KEYS)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("otel.jsonl", "CAPTURE_MESSAGE_CONTENT"),
        ("phoenix.jsonl", "OPENINFERENCE_HIDE_INPUTS"),
        ("langfuse.json", '"io"'),
        ("langsmith.jsonl", "recording of inputs"),
        ("mlflow.jsonl", "recording of inputs"),
    ],
)
def test_an_export_without_text_says_how_to_record_it(tmp_path, name, advice):
    said = refusal(tmp_path, write_lines(tmp_path / name, without_text(records_in(name))))
    assert ("holds the text of a message" in said, advice in said) == (True, True)


@pytest.mark.parametrize("share", [0.02, 0.6, 0.99])
@pytest.mark.parametrize("name", [name for name in EXPORTS if not name.endswith(".csv")])
def test_a_cut_off_export_is_refused(tmp_path, name, share):
    whole = (FIXTURES / name).read_bytes()
    for file, content in ((tmp_path / name, whole), (tmp_path / f"{name}.gz", gzip.compress(whole))):
        file.write_bytes(content[: int(len(content) * share)])
        assert "cut off" in refusal(tmp_path, file)


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([{"traceID": "a", "spanID": "b", "operationName": "chat", "tags": []}], "no export of traces from"),
        ([*sums(2), {"note": "hello"}], "row 3: this record is no span"),
        ([*sums(1), observation("s", "Why?", startTime="soon-ish")], "row 2: this record is not as Langfuse"),
        ([score("t", "EVAL", 1)], "scores from Langfuse, without their traces"),
    ],
)
def test_an_unknown_shape_is_refused(tmp_path, records, cause):
    assert cause in refusal(tmp_path, write_lines(tmp_path / "a.jsonl", records))


def test_a_run_refuses_an_export_that_was_cut_off_since_and_keeps_its_items(tmp_path):
    project = make_project(tmp_path, sources=[{"path": "a.jsonl"}], labels=[])
    file = write_lines(project / "a.jsonl", sums(4))
    decided(project)
    before = stored(project, "listings")
    file.write_bytes(file.read_bytes()[:-20])
    result = command("run", "--project", project)
    assert (result.exit_code, "cut off" in result.stderr, stored(project, "listings")) == (2, True, before)


def test_text_past_the_reach_of_narrow_offsets_is_read_and_stored_whole(tmp_path, monkeypatch):
    """As 2 GB of transcripts are, with the reach lowered."""
    monkeypatch.setattr(cells, "STRING_BYTES", 500)
    chats = [[{"role": "user", "content": f"q{n}"}, {"role": "assistant", "content": f"a{n}"}] for n in range(30)]
    project = make_project(tmp_path, sources=[{"path": "a.jsonl", "columns": {"messages": "chat"}}], labels=[])
    file = write_lines(project / "a.jsonl", [{"id": n, "chat": chat} for n, chat in enumerate(chats)])
    assert read_table(file, {"chat": "chat"})["chat"].type == "large_string"
    decided(project)
    assert {item["output"]: json.loads(item["messages"]) for item in stored(project, "items")} == {
        f"a{n}": chat for n, chat in enumerate(chats)
    }
