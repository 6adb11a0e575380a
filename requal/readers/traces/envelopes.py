"""The words inside what a span recorded: a function's arguments, a provider's request or reply, a list of documents.

An item's revision is a hash of these words, so reading them differently makes its labels stale.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from requal.readers.cells import as_text
from requal.readers.traces.spans import first_of, opened
from requal.readers.transcripts import Message, messages_of

_QUESTIONS = (
    *("question", "query", "input", "user_input", "user_query", "user_message", "user_prompt", "prompt", "message"),
    *("input_text", "instruction", "request", "inputs"),
)
_ANSWERS = (
    *("answer", "final_answer", "final_output", "output", "output_text", "response", "result", "completion"),
    *("reply", "generation", "message", "content", "text"),
)
_CONTEXTS = ("context", "contexts", "documents", "source_documents", "retrieved_contexts", "docs")
_DOCUMENT_TEXTS = ("page_content", "pageContent", "content", "text")
_DOCUMENT_HOLDERS = (*_CONTEXTS, "document", "output", "results", "nodes", "node", "kwargs", "matches")
_NOT_TEXT = frozenset(("id", "score", "metadata"))
_HIDDEN = "__REDACTED__"
"""What OpenInference records in place of text that it was told to hide."""


def prompt_of(recorded: Any) -> list[Message]:
    """A span's input as messages. An object in which no one field is plainly the question is given as its JSON."""
    value = opened(recorded)
    while type(value) in (dict, list) and value:
        if (messages := _request_messages(value)) is not None:
            return messages
        if (inner := _question_in(value)) is None:
            break
        value = inner
    return _said("user", value)


def reply_of(recorded: Any, *, by_model: bool) -> list[Message]:
    """A span's output as messages. JSON that a model wrote is its answer, and is not looked into."""
    value = opened(recorded)
    while type(value) in (dict, list) and value:
        if (messages := _reply_messages(value)) is not None:
            return messages
        if by_model and (type(value) is list or value.keys() != {"output"}):
            break
        if (inner := _answer_in(value)) is None:
            break
        value = inner
    return _said("assistant", value)


def documents_of(recorded: Any) -> Iterator[str]:
    """The texts of what a retriever found. A document that is only an id and a score has none."""
    value = opened(recorded)
    if type(value) is list:
        for each in value:
            yield from [each] if type(each) is str else documents_of(each)
    elif type(value) is not dict:
        yield from [value] if type(value) is str and value != _HIDDEN else ()
    elif (inner := first_of(value, *_DOCUMENT_TEXTS, *_DOCUMENT_HOLDERS)) is not None:
        yield from [inner] if type(inner) is str else documents_of(inner)
    elif value.keys() - _NOT_TEXT:
        yield as_text(value) or ""


def context_in(value: Any) -> Iterator[str]:
    """The documents that a chain took or gave beside its question and answer."""
    if type(value) is dict:
        yield from documents_of(first_of(value, *_CONTEXTS))


def is_call(value: Mapping[str, Any]) -> bool:
    """Whether this is a provider's request or reply, and not an object of the application's own."""
    return not value.keys().isdisjoint(("choices", "generations", "candidates", "role", "model"))


def plain_text(recorded: Any) -> str | None:
    """A tool's input or output, without the wrapper that a tracer puts around a single value."""
    value = opened(recorded)
    if type(value) is dict and len(value) == 1:
        value = value.get("output", value.get("input", value))
    if type(value) is dict and (value.get("type") == "tool" or value.get("type") == "constructor"):
        value = value.get("kwargs", value).get("content", value)
    if type(value) is dict and value.keys() == {"args", "kwargs"} and not (value["args"] and value["kwargs"]):
        value = value["args"] or value["kwargs"]
    return as_text(value) if value != _HIDDEN else None


def _said(role: str, value: Any) -> list[Message]:
    text = (value if type(value) is str else "" if value in ({}, []) else as_text(value) or "").strip()
    return _as_messages([{"role": role, "content": text}]) or [] if text and text != _HIDDEN else []


def _plain_messages(listed: list[Any]) -> list[Message] | None:
    """A short cut for the usual case, in which each message is a role and a text and needs no more work."""
    messages = []
    for message in listed:
        if type(message) is not dict or message.get("tool_calls") or message.get("function_call"):
            return None
        role, text = message.get("role"), message.get("content")
        if text is None and type(parts := message.get("parts")) is list and len(parts) == 1 and type(parts[0]) is dict:
            text = parts[0].get("content") if parts[0].get("type") == "text" else None
        if role not in ("system", "user", "assistant") or type(text) is not str or not text[:1].isalnum():
            return None
        messages.append({"role": role, "content": text})
    return messages


def _as_messages(value: Any) -> list[Message] | None:
    listed = value["messages"] if type(value) is dict and not value.get("system") else value
    if plain := _plain_messages(listed) if type(listed) is list else None:
        return plain
    with suppress(ValueError):
        return [message for message in messages_of(value) if message["content"] != _HIDDEN]
    return None


def _request_messages(value: Any) -> list[Message] | None:
    match value:
        case [dict() | list(), *_] | {"messages": [dict() | list(), *_]}:
            return _as_messages(value)
        case {"contents": list(contents)}:
            return _as_messages(
                [{"role": "user"} | each if type(each) is dict else ["user", each] for each in contents]
            )
        case {"input": [dict(), *_] as items}:
            return _as_messages({"system": value.get("instructions"), "messages": items})
        case {"role": str()} | {"type": "human" | "constructor"}:
            return _as_messages([value])
    return None


def _question_in(value: Any) -> Any:
    if type(value) is list:
        return value[0] if len(value) == 1 else None
    if value.keys() == {"args", "kwargs"}:
        given = [*value["args"], *([value["kwargs"]] if value["kwargs"] else ())]
        if not value["args"] or first_of(value["kwargs"] or {}, "messages", *_QUESTIONS) is not None:
            return value["kwargs"] or {}
        return given[0] if len(value["args"]) == 1 else given
    if type(value.get("messages")) in (str, list) and value["messages"]:
        return value["messages"]
    if (question := _the_one_of(value, _QUESTIONS)) is None or not (history := value.get("chat_history")):
        return question
    is_a_conversation = type(question) is str and type(history) is list and _as_messages(history) is not None
    return [*history, {"role": "user", "content": question}] if is_a_conversation else question


def _reply_messages(value: Any) -> list[Message] | None:
    match value:
        case {"choices": [{"message": dict(message)}, *_]} | {"candidates": [{"content": dict(message)}, *_]}:
            return _as_messages([{"role": "assistant"} | message])
        case {"generations": [[{"message": dict(message)}, *_], *_] | [{"message": dict(message)}, *_]}:
            return _as_messages([message])
        case {"choices": [{"text": str(text)}, *_]} | {"generations": [[{"text": str(text)}, *_], *_]}:
            return _said("assistant", text)
        case {"output": [{"type": str()}, *_] as items} | {"messages": [dict() | list(), *_] as items}:
            return _as_messages(items)
        case {"role": str()} | {"type": "ai" | "AIMessageChunk" | "constructor"}:
            return _as_messages([value])
        case [dict(), *_]:
            return _as_messages(value)
    return None


def _answer_in(value: Any) -> Any:
    if type(value) is list:
        return value[0] if len(value) == 1 else None
    if len(value) == 1 and any(key in value and value[key] is None for key in _ANSWERS):
        return ""
    # A chain may hand back its input, or a status message, beside the answer.
    return next((value[key] for key in _ANSWERS[:3] if key in value), None) or _the_one_of(value, _ANSWERS)


def _the_one_of(fields: Mapping[str, Any], names: tuple[str, ...]) -> Any:
    """The only field, or the only one with such a name. Of two, either could be the wrong one, so none is picked."""
    if len(fields) == 1:
        ((name, value),) = fields.items()
        return value if type(value) in (str, list, dict) or name in names else None
    named = [fields[name] for name in names if fields.get(name) is not None]
    return named[0] if named and all(value == named[0] for value in named) else None
