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
OPENTELEMETRY = [
    {"role": "system", "parts": [{"type": "text", "content": "Be kind."}]},
    {"role": "user", "parts": [{"type": "text", "content": "19 + 23?"}]},
    {
        "role": "assistant",
        "name": "acme-1",
        "parts": [
            {"type": "reasoning", "content": "Hm."},
            {"type": "tool_call", "id": "c", "name": "add", "arguments": {"x": 19}},
        ],
    },
    {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": 42}]},
    {"role": "assistant", "parts": [{"type": "text", "content": "It is 42."}], "finish_reason": "stop"},
]
GEMINI = [
    SYSTEM,
    {"role": "user", "parts": [{"text": "19 + 23?", "function_call": None}]},
    {"role": "model", "parts": [{"functionCall": {"name": "add", "args": {"x": 19}}}]},
    {"role": "user", "parts": [{"function_response": {"name": "add", "response": "42"}}]},
    {"role": "model", "parts": [{"text": "It is 42."}]},
]
CALL = {"name": "add", "args": {"x": 19}, "id": "c", "type": "tool_call"}
LANGCHAIN = [
    {"type": "system", "content": "Be kind.", "additional_kwargs": {}, "name": None},
    {"type": "human", "content": "19 + 23?"},
    {"type": "ai", "content": [CALL], "tool_calls": [CALL], "response_metadata": {"model_name": "acme-1"}},
    {"type": "tool", "content": "42", "tool_call_id": "c", "name": None, "status": "success"},
    {"type": "AIMessageChunk", "content": "It is 42.", "additional_kwargs": {"reasoning_content": "Hm."}},
]
LANGCHAIN_DICTS = [{"type": message["type"], "data": message} for message in LANGCHAIN]
LANGCHAIN_DUMPS = [
    {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", f"{name}Message"], "kwargs": message}
    for name, message in zip(["System", "Human", "AI", "Tool", "AI"], LANGCHAIN, strict=True)
]
LANGCHAIN_ON_ANTHROPIC = [
    ("system", "Be kind."),
    ("user", "19 + 23?"),
    {"type": "ai", "content": ANTHROPIC["messages"][1]["content"], "tool_calls": [CALL]},
    *LANGCHAIN[3:],
]
OLD_LANGCHAIN = [
    *LANGCHAIN[:2],
    {"type": "ai", "content": "", "additional_kwargs": {"tool_calls": OPENAI[2]["tool_calls"]}},
    *LANGCHAIN[3:],
]
CUSTOM_TOOL = [
    *RESPONSES[:3],
    {"type": "custom_tool_call", "call_id": "c", "name": "add", "input": '{"x":19}'},
    {"type": "custom_tool_call_output", "call_id": "c", "output": "42"},
    RESPONSES[-1],
]
CUSTOM_CHAT_TOOL = [
    *OPENAI[:2],
    {
        "role": "assistant",
        "tool_calls": [{"id": "c", "type": "custom", "custom": {"name": "add", "input": '{"x":19}'}}],
    },
    *OPENAI[3:],
]
DIALECTS = [
    *(OPENAI, RESPONSES, CUSTOM_TOOL, CUSTOM_CHAT_TOOL, ANTHROPIC, OPENTELEMETRY, GEMINI),
    *(LANGCHAIN, LANGCHAIN_DICTS, {"messages": [LANGCHAIN_DUMPS]}, LANGCHAIN_ON_ANTHROPIC, OLD_LANGCHAIN),
]


@pytest.mark.parametrize("write", [json.dumps, repr])
@pytest.mark.parametrize("transcript", [*DIALECTS, EXPECTED])
def test_every_vendor_reads_alike(transcript, write):
    assert read_messages(write(transcript)) == EXPECTED


def test_media_is_named_and_not_copied():
    message = {"role": "user", "content": ["See:", {"type": "image_url", "image_url": {"url": "data:x"}}]}
    assert read_messages(json.dumps([message])) == [{"role": "user", "content": "See:\n[image not shown]"}]


PAGE = {"title": "Spiders", "url": "https://example.org/s"}
SHOWN = "Spiders\nhttps://example.org/s"
SEALED = [{"type": "web_search_result", "encrypted_content": "EqgfCio", **PAGE}]
SEARCH = {
    "type": "tool_use",
    "tool_type": "web_search",
    "id": "s",
    "name": "web_search",
    "arguments": '{"query":"legs"}',
}
SEARCHED = {
    "role": "assistant",
    "content": "",
    "tool_calls": [{"name": "web_search", "arguments": '{"query": "legs"}'}],
}
EIGHT = [{"type": "text", "text": "Eight legs."}]


@pytest.mark.parametrize(
    ("part", "text"),
    [
        (
            {"type": "document", "title": "Spiders", "source": {"type": "text", "data": "Eight legs."}},
            "[document]\nSpiders\nEight legs.",
        ),
        ({"type": "document", "source": {"type": "content", "content": EIGHT}}, "[document]\nEight legs."),
        ({"type": "text-plain", "text": "Eight legs."}, "[document]\nEight legs."),
        ({"type": "document", "source": {"type": "base64", "data": "JVBERi0="}}, "[document not shown]"),
        (
            {"type": "search_result", "title": "Spiders", "source": PAGE["url"], "content": EIGHT},
            f"[search result]\n{SHOWN}\nEight legs.",
        ),
        ({"type": "blob", "modality": "audio", "content": "UklGRg=="}, "[audio not shown]"),
        ({"type": "hologram", "content": "UklGRg=="}, "[content not shown]"),
    ],
)
def test_documents_are_shown_where_they_are_text(part, text):
    assert read_messages(json.dumps([{"role": "user", "content": [part]}])) == [{"role": "user", "content": text}]


@pytest.mark.parametrize(
    ("message", "result"),
    [
        ({"type": "web_search_call", "action": {"query": "legs", "queries": None}}, None),
        ({"type": "web_search_call", "action": {"query": "legs"}, "status": "failed"}, "failed"),
        ({"type": "web_search_call", "action": {"query": "legs", "sources": [{"url": PAGE["url"]}]}}, PAGE["url"]),
        (
            {"type": "web_search_call", "action": {"query": "legs"}, "results": [PAGE | {"snippet": "Eight."}, PAGE]},
            f"{SHOWN}\nEight.\n\n{SHOWN}",
        ),
        ({"role": "assistant", "content": [SEARCH | {"result": json.dumps(SEALED)}]}, SHOWN),
        ({"role": "assistant", "content": [SEARCH | {"result": "Eight."}]}, "Eight."),
        ({"role": "assistant", "content": [SEARCH | {"result": "", "error": "failed"}]}, "failed"),
        ({"role": "assistant", "content": [SEARCH | {"result": "", "error": None}]}, None),
        (
            {
                "role": "assistant",
                "parts": [
                    {
                        "type": "server_tool_call",
                        "id": "s",
                        "name": "web_search",
                        "server_tool_call": {"query": "legs"},
                    },
                    {"type": "server_tool_call_response", "id": "s", "server_tool_call_response": {"content": SEALED}},
                ],
            },
            SHOWN,
        ),
    ],
)
def test_a_providers_own_search_is_a_call_and_its_result(message, result):
    results = [{"role": "tool", "content": result, "name": "web_search"}] if result else []
    assert read_messages(json.dumps([message])) == [SEARCHED, *results]


def test_the_pages_that_a_search_tool_cites_are_shown():
    summary = {
        "type": "text",
        "text": "No answer found.",
        "citations": [{"type": "url", "cited_text": "Eight.", **PAGE}],
    }
    (result,) = read_messages(json.dumps([{"role": "tool", "content": [summary]}]))
    assert result["content"] == f"No answer found.\n\n{SHOWN}\nEight."


def test_a_result_that_is_shown_as_json_keeps_its_spelling_and_so_its_labels():
    blocks = [{"type": "search_result", "title": "Spiders", "source": PAGE["url"], "content": EIGHT}]
    message = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": blocks}]}
    assert read_messages(json.dumps([message])) == [{"role": "tool", "content": json.dumps(blocks)}]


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

    for _ in range(5000):
        try:
            messages = read_messages(json.dumps(damaged(rng.choice(DIALECTS))))
        except ValueError:
            continue
        assert all(isinstance(message["content"], str) for message in messages)
        assert "acme-1" not in str(messages)
        assert "Hm." not in str(messages)


def test_the_order_of_arguments_does_not_change_an_item():
    call = {"role": "assistant", "function_call": {"name": "add", "arguments": '{"y": 2, "x": 1}'}}
    assert read_messages(json.dumps([call]))[0]["tool_calls"] == [{"name": "add", "arguments": '{"x": 1, "y": 2}'}]


PAGE = {"type": "web_search_result", "title": "Spiders", "url": "https://example.org/s", "encrypted_content": "Zm9v"}
CITED = {"title": "Spiders", "url": "https://example.org/s", "cited_text": "They have eight legs."}
SEARCH = {"type": "tool_use", "tool_type": "web_search", "id": "s", "name": "web_search", "arguments": "{}"}


@pytest.mark.parametrize(
    "search",
    [
        [SEARCH | {"result": json.dumps([PAGE])}],
        [SEARCH | {"result": ""}],
        [
            {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}},
            {"type": "web_search_tool_result", "tool_use_id": "s", "content": [PAGE]},
        ],
    ],
)
def test_what_an_answer_quotes_from_a_providers_search_is_shown_as_its_result(search):
    answer = {"type": "text", "text": "Eight.", "citations": [CITED, CITED, CITED | {"cited_text": [0, 6]}]}
    call, result, reply = read_messages(json.dumps([{"role": "assistant", "content": [*search, answer]}]))
    assert (call["tool_calls"][0]["name"], result["name"], reply["content"]) == ("web_search", "web_search", "Eight.")
    assert result["content"].count("They have eight legs.") == 1
    assert "Zm9v" not in result["content"] and "6" not in result["content"]


@pytest.mark.parametrize(
    ("kind", "shown"), [("text/plain", "[document]\nEight."), ("application/pdf", "[document not shown]")]
)
def test_a_text_document_in_an_inspect_message_is_shown(kind, shown):
    part = {"type": "document", "document": f"data:{kind};base64,RWlnaHQu"}
    assert read_messages(json.dumps([{"role": "user", "content": [part]}]))[0]["content"] == shown
