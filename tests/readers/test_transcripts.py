import json
import random

import pytest

from requal.readers.transcripts import question_and_answer, read_messages

SYSTEM, USER = {"role": "system", "content": "Be kind."}, {"role": "user", "content": "19 + 23?"}
EXPECTED = [
    SYSTEM,
    USER,
    {"role": "assistant", "content": "", "tool_calls": [{"name": "add", "arguments": '{"x": 19}'}]},
    {"role": "tool", "content": "42", "name": "add"},
    {"role": "assistant", "content": "It is 42."},
]
OPENAI = [
    {"role": "developer", "content": "Be kind."},
    USER,
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "c", "type": "function", "function": {"name": "add", "arguments": '{"x":19}'}}],
    },
    {"role": "tool", "tool_call_id": "c", "content": "42"},
    {"role": "assistant", "name": "acme-1", "reasoning": "Hm.", "content": "<think>Hm.</think>\nIt is 42."},
]
RESPONSES = [
    SYSTEM,
    {"role": "user", "content": [{"type": "input_text", "text": "19 + 23?"}]},
    {"type": "reasoning", "summary": ["Hm."]},
    {"type": "function_call", "id": "f", "call_id": "c", "name": "add", "arguments": '{"x":19}'},
    {"type": "function_call_output", "call_id": "c", "output": "42"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "It is 42."}]},
]
ANTHROPIC = {
    "model": "acme-1",
    "system": "Be kind.",
    "messages": [
        USER,
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": "Hm."},
                {"type": "tool_use", "id": "c", "name": "add", "input": {"x": 19}},
            ],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": "42"}]}],
        },
        {"role": "assistant", "content": [{"type": "text", "text": "It is 42."}]},
    ],
}


@pytest.mark.parametrize("write", [json.dumps, repr])
@pytest.mark.parametrize("transcript", [OPENAI, RESPONSES, ANTHROPIC, EXPECTED])
def test_every_vendor_reads_alike(transcript, write):
    assert read_messages(write(transcript)) == EXPECTED


def test_media_is_named_and_not_copied():
    message = {"role": "user", "content": ["See:", {"type": "image_url", "image_url": {"url": "data:x"}}]}
    assert read_messages(json.dumps([message])) == [{"role": "user", "content": "See:\n[image not shown]"}]


def test_question_and_answer():
    assert question_and_answer(EXPECTED) == ("19 + 23?", "It is 42.")
    assert question_and_answer([*EXPECTED, {"role": "user", "content": "Sure?"}]) == ("Sure?", None)
    assert question_and_answer([]) == (None, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hello", "not valid JSON"),
        ('{"a": 1}', "list of messages"),
        ('["a"]', "message 1 is not an object"),
        ('[{"content": "a"}]', "message 1 has no role"),
        ('[{"role": "user", "text": "a"}]', "has no content"),
        ('[{"role": "critic", "content": "a"}]', '"critic"'),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_messages(text)


def test_a_damaged_transcript_is_read_or_refused_but_never_crashes():
    rng = random.Random(0)

    def damaged(value):
        if rng.random() < 0.04:
            return rng.choice([None, 1, "x", [], {}, [{}], [[]], {"type": []}])
        if isinstance(value, dict):
            return {key: damaged(inner) for key, inner in value.items()}
        return [damaged(inner) for inner in value] if isinstance(value, list) else value

    for _ in range(2000):
        try:
            messages = read_messages(json.dumps(damaged(rng.choice([OPENAI, RESPONSES, ANTHROPIC]))))
        except ValueError:
            continue
        assert all(isinstance(message["content"], str) for message in messages)
        assert "acme-1" not in str(messages)
        assert "Hm." not in str(messages)


def test_the_order_of_arguments_does_not_change_an_item():
    call = {"role": "assistant", "function_call": {"name": "add", "arguments": '{"y": 2, "x": 1}'}}
    assert read_messages(json.dumps([call]))[0]["tool_calls"] == [{"name": "add", "arguments": '{"x": 1, "y": 2}'}]
