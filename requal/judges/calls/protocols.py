"""The two wire protocols: how a request is written and a reply is read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from requal.config.judges import ModelJudge
from requal.judges.calls.call import EMPTY, Logprobs, Reply

DEFAULT_MAX_TOKENS = 1024
CUT_OFF = 'the reply was cut off. Raise "max_tokens" under params'
REFUSED = "the model refused to answer"
_TOP_LOGPROBS = 5  # The most that every model with logprobs allows.

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    turns: Sequence[Mapping[str, str]]
    schema: Json | None = None
    """A JSON schema for the reply, for servers that can enforce one."""


@dataclass(frozen=True)
class Protocol:
    base_url: str
    key_variable: str
    path: str
    write: Callable[[ModelJudge, Prompt], Json]
    read: Callable[[Any], Reply]
    """Raises LookupError, TypeError or AttributeError for a body of another shape."""


def request_body(judge: ModelJudge, prompt: Prompt) -> Json:
    body = {"model": judge.model, "max_tokens": DEFAULT_MAX_TOKENS, "temperature": 0}
    if "max_completion_tokens" in judge.params:
        del body["max_tokens"]
    body |= PROTOCOLS[judge.type].write(judge, prompt) | judge.params
    return {name: value for name, value in body.items() if value is not None}


def output_cap(body: Json) -> int:
    cap = body.get("max_completion_tokens", body.get("max_tokens"))
    return cap if isinstance(cap, int) else DEFAULT_MAX_TOKENS


def without(body: Json, refused: frozenset[str]) -> Json:
    """The body for a model that refuses some of requal's own parameters."""
    kept = {name: value for name, value in body.items() if name not in refused}
    if "max_tokens" in refused and "max_tokens" in body:
        kept["max_completion_tokens"] = body["max_tokens"]
    return kept


def negotiable(judge: ModelJudge) -> frozenset[str]:
    """What may be left out or renamed if the model refuses it. A team's own parameters never are."""
    own = ("response_format", "max_tokens") if judge.type == "openai" else ("output_config",)
    return frozenset(name for name in ("temperature", *own) if name == "max_tokens" or name not in judge.params)


def _write_openai(judge: ModelJudge, prompt: Prompt) -> Json:
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    body: Json = {"messages": [*system, *prompt.turns]}
    if prompt.schema:
        wanted = {"name": "verdict", "strict": True, "schema": prompt.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": wanted}
    if judge.logprobs:
        body |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
    return body


def _write_anthropic(judge: ModelJudge, prompt: Prompt) -> Json:
    body: Json = {"system": prompt.system or None, "messages": list(prompt.turns)}
    if prompt.schema:
        body["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
    return body


def _read_openai(body: Any) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    message, finish = choice["message"], choice.get("finish_reason")
    if finish == "error" or choice.get("error"):
        raise LookupError("the provider failed in mid-reply")
    refused = finish == "content_filter" or message.get("refusal")
    reply = _reply(body, message.get("content"), REFUSED if refused else CUT_OFF if finish == "length" else None)
    reply.input_tokens, reply.output_tokens = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    reply.logprobs = _logprobs((choice.get("logprobs") or {}).get("content") or ())
    return reply


def _read_anthropic(body: Any) -> Reply:
    usage, stop = body.get("usage") or {}, body.get("stop_reason")
    cut_off = stop in ("max_tokens", "model_context_window_exceeded", "pause_turn")
    refused = stop in ("refusal", "schema_enforcement_failed")
    reply = _reply(body, body["content"], REFUSED if refused else CUT_OFF if cut_off else None)
    reply.input_tokens = _count(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    reply.output_tokens = _count(usage, "output_tokens")
    return reply


def _reply(body: Any, content: Any, fault: str | None) -> Reply:
    if not isinstance(content, str):
        content = "".join(part["text"] or "" for part in content or () if part["type"] == "text")
    fault = fault or (None if content.strip() else EMPTY)
    model = body.get("model")
    return Reply(content, fault, model if isinstance(model, str) else None, lasting=fault != EMPTY)


def _count(usage: Any, *names: str) -> int | None:
    counts = [count for name in names if isinstance(count := usage.get(name), int) and 0 <= count < 2**32]
    return sum(counts) or None  # Some servers say 0 when they did not count.


def _logprobs(tokens: Any) -> Logprobs | None:
    return [
        (
            str(token["token"]),
            {str(o["token"]): float(o["logprob"]) for o in (token, *(token.get("top_logprobs") or ()))},
        )
        for token in tokens
    ] or None


PROTOCOLS = {
    "openai": Protocol("https://api.openai.com/v1", "OPENAI_API_KEY", "/chat/completions", _write_openai, _read_openai),
    "anthropic": Protocol(
        "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "/messages", _write_anthropic, _read_anthropic
    ),
}
