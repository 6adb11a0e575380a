"""Chat transcripts from OpenAI, Anthropic and Inspect, in one shape.

Only what is named here is copied. So model names, ids, metadata and reasoning cannot reach a labeller or a judge.
"""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from requal.errors import quoted
from requal.readers.cells import as_text
from requal.readers.json_text import JsonError, parse_json

Message = dict[str, Any]

_ROLES = {"system": "system", "developer": "system", "user": "user", "human": "user"}
_ROLES |= {"assistant": "assistant", "ai": "assistant", "tool": "tool", "function": "tool"}
_TEXT = ("text", "input_text", "output_text", "refusal")
_REASONING = ("reasoning", "thinking", "redacted_thinking")
_MEDIA = ("image", "audio", "video", "document", "file")
_OPENING_THOUGHT = re.compile(r"\A\s*<think>.*?</think>\s*", re.DOTALL)


def read_messages(text: str) -> list[Message]:
    """From a list of messages, or an object with `messages`. Raises ValueError with the cause.

    Each message has `role` and `content`. An assistant's may have `tool_calls`, each with `name` and `arguments` (JSON
    text), and a tool's may have the tool's `name`.
    """
    value = _parsed(text)
    if type(value) is dict and type(value.get("messages")) is list:
        system = [{"role": "system", "content": value["system"]}] if value.get("system") else []
        value = system + value["messages"]
    if type(value) is not list:
        raise ValueError("a transcript must be a list of messages, each with a role and content")
    return normalise(value)


def question_and_answer(messages: Sequence[Mapping[str, Any]]) -> tuple[str | None, str | None]:
    """The user's last words, and the assistant's last words after them. An earlier turn's answer is never taken."""
    answer = None
    for message in reversed(messages):
        if message["role"] == "user" and message["content"]:
            return message["content"], answer
        if message["role"] == "assistant":
            answer = answer or message["content"] or None
    return None, answer


def normalise(messages: Sequence[Any]) -> list[Message]:
    tools: dict[str, str] = {}
    normal: list[Message] = []
    for number, message in enumerate(messages, 1):
        try:
            normal += _turns(message, tools)
        except ValueError as error:
            raise ValueError(f"message {number} {error}") from None
        except (AttributeError, TypeError):
            raise ValueError(f"message {number} is not an object with a role and content") from None
    return normal


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except JsonError:
        if text.lstrip().startswith(("[{'", "{'")):  # as pandas writes a list into a CSV cell
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                return ast.literal_eval(text.strip())
        raise


def _turns(message: Mapping[str, Any], tools: dict[str, str]) -> Iterator[Message]:
    """`tools` gathers the name of each call by its id, for the result that follows."""
    match message.get("type"):  # OpenAI's Responses API lists these beside the messages
        case "reasoning":
            return
        case "function_call":
            yield {"role": "assistant", "content": "", "tool_calls": [_call(message, tools)]}
            return
        case "function_call_output":
            yield _result(tools.get(message.get("call_id", "")), message.get("output"))
            return
    if not message.get("role"):
        raise ValueError("has no role")
    role, content = _ROLES.get(message["role"].strip().casefold()), message.get("content")
    if role is None:
        raise ValueError(f"has the role {quoted(message['role'])}, not system, user, assistant or tool")
    if role == "tool":
        name = message.get("function") or message.get("name") or tools.get(message.get("tool_call_id", ""))
        error = message.get("error")
        yield _result(name, content or (error.get("message") if type(error) is dict else error))
    elif message.keys().isdisjoint(("content", "tool_calls", "function_call", "refusal")):
        raise ValueError("has no content")
    else:
        yield from _spoken(role, message, tools)


def _spoken(role: str, message: Mapping[str, Any], tools: dict[str, str]) -> Iterator[Message]:
    """Anthropic puts tool calls and results among a message's parts. Each result becomes a message of its own."""
    content = message.get("content") or message.get("refusal")
    said: list[Any] = []
    calls: list[Message] = []
    had_result = False
    parts: list[Any] = content if type(content) is list else [content]
    for part in parts:
        kind = part.get("type") or "" if type(part) is dict else ""
        if kind.endswith("tool_use"):
            calls.append(_call(part, tools))
        elif kind.endswith("tool_result"):
            if said or calls:
                yield _message(role, said, calls)
            yield _result(tools.get(part.get("tool_use_id")), part.get("content"))
            said, calls, had_result = [], [], True
        else:
            said.append(part)
    calls += [_call(call, tools) for call in message.get("tool_calls") or [message.get("function_call")] if call]
    if said or calls or not had_result:
        yield _message(role, said, calls)


def _message(role: str, said: list[Any], calls: list[Message]) -> Message:
    text = _OPENING_THOUGHT.sub("", _text(said)) if role == "assistant" else _text(said)
    return {"role": role, "content": text} | ({"tool_calls": calls} if calls else {})


def _call(call: Mapping[str, Any], tools: dict[str, str]) -> Message:
    function = call["function"] if type(call.get("function")) is dict else call
    name = function.get("name") or function.get("function")
    if type(name) is not str:
        raise ValueError("has a tool call without a name")
    tools[call.get("call_id") or call.get("id") or "?"] = name
    arguments: Any = next((function[key] for key in ("arguments", "input", "args") if function.get(key)), {})
    if type(arguments) is str:
        try:
            arguments = parse_json(arguments)  # so that spacing and key order do not tell vendors apart
        except JsonError:
            return {"name": name, "arguments": arguments}
    return {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False, sort_keys=True, default=str)}


def _result(name: object, content: Any) -> Message:
    is_parts = type(content) is list and all(type(part) is dict and _is_known(part) for part in content)
    text = _text(content) if is_parts else as_text(content) or ""
    return {"role": "tool", "content": text} | ({"name": name} if type(name) is str else {})


def _is_known(part: Mapping[str, Any]) -> bool:
    kind = str(part.get("type"))
    return kind in (*_TEXT, *_REASONING) or any(medium in kind.split("_") for medium in _MEDIA)


def _text(parts: list[Any]) -> str:
    return "\n".join(filter(None, map(_part_text, parts)))


def _part_text(part: Any) -> str | None:
    if type(part) is not dict or not part.keys() & {"type", "text"}:
        return as_text(part)
    kind = str(part.get("type") or "text")
    if kind in _TEXT:
        return as_text(part.get("text") or part.get("refusal"))
    if kind in _REASONING:
        return None
    return f"[{next((medium for medium in _MEDIA if medium in kind), 'content')} not shown]"
