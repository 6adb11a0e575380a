"""Chat transcripts from OpenAI, Anthropic, Gemini, OpenTelemetry, LangChain and Inspect, in one shape.

Only what is named here is copied. So model names, ids, metadata and reasoning cannot reach a labeller or a judge.
"""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from requal.errors import quoted
from requal.readers.json_text import JsonError, parse_json
from requal.readers.message_dialects import common_form, common_parts
from requal.readers.message_parts import parts_text, result_text

Message = dict[str, Any]

_ROLES = {"system": "system", "developer": "system", "user": "user", "human": "user"}
_ROLES |= {"assistant": "assistant", "ai": "assistant", "model": "assistant", "tool": "tool", "function": "tool"}
_OPENING_THOUGHT = re.compile(r"\A\s*<think>.*?</think>\s*", re.DOTALL)


def read_messages(text: str) -> list[Message]:
    """From a list of messages, or an object with `messages`. Raises ValueError with the cause.

    Each message has `role` and `content`. An assistant's may have `tool_calls`, each with `name` and `arguments` (JSON
    text), and a tool's may have the tool's `name`.
    """
    return messages_of(_parsed(text))


def messages_of(value: Any) -> list[Message]:
    """As `read_messages`, from JSON that is parsed already."""
    system = []
    if type(value) is dict and type(value.get("messages")) is list:
        system = [{"role": "system", "content": value["system"]}] if value.get("system") else []
        value = value["messages"]
    match value:
        case [[dict(), *_] as only]:  # LangChain hands a model a batch of conversations
            return normalise(system + only)
        case list():
            return normalise(system + value)
    raise ValueError("a transcript must be a list of messages, each with a role and content")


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
            if (common := common_form(message)) is not None:
                normal += _turns(common, tools)
        except ValueError as error:
            raise ValueError(f"message {number} {error}") from None
        except (AttributeError, TypeError):
            raise ValueError(f"message {number} is not an object with a role and content") from None
    return normal


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except JsonError:
        if text.lstrip().startswith(("[{'", "{'", "[('", "[[{'")):  # as pandas writes a list into a CSV cell
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                return ast.literal_eval(text.strip())
        raise


def _turns(message: Mapping[str, Any], tools: dict[str, str]) -> Iterator[Message]:
    """`tools` gathers the name of each call by its id, for the result that follows."""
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
    for part in common_parts(message, parts):
        kind = part.get("type") or "" if type(part) is dict else ""
        if kind.endswith("tool_use"):
            calls.append(_call(part, tools))
        elif kind.endswith("tool_result"):
            if said or calls:
                yield _message(role, said, calls)
            yield _result(tools.get(part.get("tool_use_id")) or part.get("tool_name"), part.get("content"))
            said, calls, had_result = [], [], True
        else:
            said.append(part)
    calls += [_call(call, tools) for call in message.get("tool_calls") or [message.get("function_call")] if call]
    if said or calls or not had_result:
        yield _message(role, said, calls)


def _message(role: str, said: list[Any], calls: list[Message]) -> Message:
    text = _OPENING_THOUGHT.sub("", parts_text(said)) if role == "assistant" else parts_text(said)
    return {"role": role, "content": text} | ({"tool_calls": calls} if calls else {})


def _call(call: Mapping[str, Any], tools: dict[str, str]) -> Message:
    function = next((call[key] for key in ("function", "custom") if type(call.get(key)) is dict), call)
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
    return {"role": "tool", "content": result_text(content)} | ({"name": name} if type(name) is str else {})
