"""Other tools' messages, rewritten with `role` and `content`, and with calls and results as Anthropic's parts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from requal.readers.json_text import JsonError, parse_json
from requal.readers.message_parts import passages

MessagePart = dict[str, Any]

_LANGCHAIN_TYPE = re.compile(r"(human|ai|system|developer|user|assistant|tool|function|chat)(?:message(?:chunk)?)?")
_BOOKKEEPING = ("mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "compaction")
_ARGUMENT_KEYS = ("arguments", "input", "action", "actions", "queries", "code", "operation")
_CALLS = ("tool_call", "server_tool_call", "invalid_tool_call", "function_call", "custom_tool_call")


def common_form(message: Any) -> Mapping[str, Any] | None:
    """None for an entry that is no part of the conversation. A message in no known dialect comes back as it is."""
    if type(message) in (list, tuple) and len(message) == 2 and type(message[0]) is str:
        return {"role": message[0], "content": message[1]}
    kind = message.get("type")
    if kind == "reasoning":
        return None
    if kind in ("function_call", "function_call_output"):
        return _responses_item(kind, message)
    if type(message.get("parts")) is list and not message.get("content"):
        parts = [_gemini_part(part) for part in message["parts"]]
        role = "user" if message.get("role") == "tool" and _only_results(parts) else message.get("role")
        return {**message, "role": role, "content": parts}
    if message.get("role") or type(kind) is not str:
        return dict(message)
    if kind.endswith(("_call", "_call_output")):
        return _responses_item(kind, message)
    return None if kind in _BOOKKEEPING else _langchain(kind, message)


def common_parts(message: Mapping[str, Any], parts: list[Any]) -> Iterator[Any]:
    """A call that is among both the parts and the message's `tool_calls` is left to the latter."""
    listed = [call["id"] for call in message.get("tool_calls") or () if call and call.get("id")]
    last_search = next(filter(_is_search, reversed(parts)), None)
    for part in parts:
        kind = part.get("type") if type(part) is dict else None
        if last_search is not None and part is last_search and (cited := _cited_pages(parts)):
            yield from _search_with_pages(last_search, cited)
        elif kind in _CALLS:
            if _call_id(part) not in listed:
                yield _call_part(part)
        elif kind in ("tool_call_response", "server_tool_call_response", "server_tool_result"):
            yield _response_part(kind, part)
        elif kind == "web_search_call":
            yield from _responses_item(kind, part)["content"]
        else:
            yield part
            if kind == "tool_use" and "tool_type" in part and (part.get("result") or part.get("error")):
                yield _result(part.get("id"), _inspect_result(part), part.get("name"))


def _is_search(part: Any) -> bool:
    return type(part) is dict and (
        part.get("tool_type") == "web_search" or part.get("type") == "web_search_tool_result"
    )


def _cited_pages(parts: list[Any]) -> str:
    """A provider's own search gives its pages encrypted or not at all. The answer's citations quote them."""
    lists = (part["citations"] for part in parts if type(part) is dict and type(part.get("citations")) is list)
    pages = (passages(citation) for citations in lists for citation in citations if citation.get("url"))
    return "\n\n".join(dict.fromkeys(pages))


def _search_with_pages(search: Mapping[str, Any], cited: str) -> Iterator[MessagePart]:
    if is_inspects := "tool_type" in search:
        yield dict(search)
    listed = _inspect_result(search) if is_inspects else passages(search.get("content"))
    yield _result(
        search.get("tool_use_id") or search.get("id"), f"{listed or ''}\n\n{cited}".strip(), search.get("name")
    )


def _only_results(parts: list[Any]) -> bool:
    return bool(parts) and all(str(part.get("type")).endswith(("_response", "tool_result")) for part in parts)


def _call_id(call: Mapping[str, Any]) -> Any:
    return call.get("call_id") or call.get("id")


def _call_part(call: Mapping[str, Any]) -> MessagePart:
    arguments = {"arguments": call["server_tool_call"]} if "server_tool_call" in call else {}
    return {**arguments, **call, "type": "tool_use"}


def _result(call_id: Any, content: Any, name: Any = None) -> MessagePart:
    return {"type": "tool_result", "tool_use_id": call_id, "content": content, "tool_name": name}


def _response_part(kind: str, part: Mapping[str, Any]) -> MessagePart:
    """OpenTelemetry's or LangChain's. What a provider's own tool found may hold encrypted pages."""
    content = next((part[key] for key in ("response", "result", "output", kind) if key in part), None)
    shown = passages(content) if kind.startswith("server") else content
    return _result(part.get("tool_call_id") or part.get("id"), shown, part.get("name"))


def _inspect_result(use: Mapping[str, Any]) -> Any:
    """Inspect keeps the result of a provider's own tool inside the call, as JSON text."""
    if use["tool_type"] == "web_search" and type(use.get("result")) is str:
        with suppress(JsonError):
            return passages(parse_json(use["result"]))
    return use.get("result") or use.get("error")


def _responses_item(kind: str, item: Mapping[str, Any]) -> dict[str, Any]:
    """OpenAI's Responses API lists calls and their outputs beside the messages. Its own tools have both in one."""
    if kind.endswith("_output"):
        output = [{"type": "image"}] if kind == "computer_call_output" else item.get("output")
        return {"role": "user", "content": [_result(item.get("call_id", ""), output)]}
    if kind == "function_call":
        return {"role": "assistant", "function_call": item}
    arguments: Any = next((item[key] for key in _ARGUMENT_KEYS if item.get(key)), {})
    sources = None
    if kind == "web_search_call" and type(arguments) is dict:
        sources = arguments.get("sources")
        arguments = {key: value for key, value in arguments.items() if key != "sources" and value is not None}
    name = item.get("name") or kind.removesuffix("_call")
    parts = [{"type": "tool_use", "id": _call_id(item), "name": name, "input": arguments}]
    failure = item.get("error") or ("failed" if item.get("status") == "failed" else None)
    if result := passages(item.get("results") or item.get("outputs") or sources) or item.get("output") or failure:
        parts.append(_result(None, result, name))
    return {"role": "assistant", "content": parts}


def _gemini_part(part: Any) -> Any:
    """Gemini's parts have no `type`, unlike OpenTelemetry's."""
    if type(part) is not dict or "type" in part:
        return part
    fields = {key.replace("_", "").casefold(): value for key, value in part.items() if value is not None}
    if call := fields.get("functioncall"):
        return {**call, "type": "tool_use"}
    if reply := fields.get("functionresponse"):
        return _result(reply.get("id"), reply.get("response"), reply.get("name"))
    if fields.get("thought"):
        return {"type": "reasoning"}
    if "text" in fields:
        return {**part, "type": "text"}
    return {"type": "file" if fields.keys() & {"inlinedata", "filedata"} else "other"}


def _langchain(kind: str, message: Mapping[str, Any]) -> Mapping[str, Any]:
    """As `dumpd`, `messages_to_dict` or `model_dump` writes it."""
    fields = message
    if kind == "constructor":
        fields, kind = message.get("kwargs") or {}, str([None, *(message.get("id") or ())][-1])
    elif type(message.get("data")) is dict:
        fields = message["data"]
    if not (speaker := _LANGCHAIN_TYPE.fullmatch(kind.casefold())):
        return message
    provided = fields.get("additional_kwargs") or {}
    calls = [*(fields.get("tool_calls") or ()), *(fields.get("invalid_tool_calls") or ())]
    common = {key: provided[key] for key in ("function_call", "tool_calls", "refusal") if provided.get(key)}
    common |= {"tool_calls": calls} if calls else {}
    common |= {key: fields[key] for key in ("content", "name", "tool_call_id") if key in fields}
    if type(content := common.get("content")) is list and calls:
        # The provider's own blocks repeat the calls.
        common["content"] = [part for part in content if type(part) is not dict or part.get("type") != "tool_use"]
    return common | {"role": fields.get("role") or speaker[1]}
