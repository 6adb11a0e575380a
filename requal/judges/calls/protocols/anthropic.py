"""Anthropic's messages."""

from types import MappingProxyType
from typing import Any

from yarl import URL

from requal.judges.calls.call import Reply
from requal.judges.calls.protocols.base import (
    CUT_OFF,
    CUT_OFF_THINKING,
    REFUSED,
    SCHEMA_WORDS,
    Json,
    Prompt,
    WireProtocol,
    reply_of,
    token_count,
)

_VERSION = "2023-06-01"  # Later versions refuse a temperature on every model.
_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class AnthropicMessages(WireProtocol):
    base_url = "https://api.anthropic.com/v1"
    key_variable = "ANTHROPIC_API_KEY"
    has_logprobs = False
    negotiable = MappingProxyType({"output_config": SCHEMA_WORDS, "temperature": ("temperature",)})
    merged = ("output_config",)

    def path(self, base: str) -> str:
        return f"{base.removesuffix('/messages').removesuffix('/v1')}/v1/messages"

    def headers(self, url: URL, key: str | None) -> dict[str, str]:
        return {"anthropic-version": _VERSION} | ({"x-api-key": key} if key else {})

    def write(self, prompt: Prompt, logprobs: bool) -> Json:
        body: Json = {"system": prompt.system or None, "messages": list(prompt.turns)}
        if prompt.schema:
            body["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
        return body

    def read(self, body: Any) -> Reply:
        usage, stop, fault = body.get("usage") or {}, body.get("stop_reason"), None
        if stop in ("refusal", "schema_enforcement_failed"):
            fault = REFUSED
        elif stop in ("max_tokens", "model_context_window_exceeded", "pause_turn"):
            fault = CUT_OFF_THINKING if token_count(usage.get("output_tokens_details"), "thinking_tokens") else CUT_OFF
        reply = reply_of(body, body.get("content") if fault else body["content"], fault)
        reply.input_tokens = sum(token_count(usage, name) for name in _INPUT_COUNTS) or None
        reply.output_tokens = token_count(usage, "output_tokens") or None
        return reply

    def thinking_budget(self, params: Json) -> int:
        thinking = params.get("thinking")
        return token_count(thinking, "budget_tokens") if isinstance(thinking, dict) else 0
