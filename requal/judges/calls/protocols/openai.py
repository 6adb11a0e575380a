"""OpenAI's chat completions, which Azure, Gemini, OpenRouter, vLLM, Ollama and llama.cpp also serve."""

from types import MappingProxyType
from typing import Any

from yarl import URL

from requal.judges.calls.call import Logprobs, Reply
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

_TOP_LOGPROBS = 5  # The most that every model with logprobs allows.


class OpenAIChat(WireProtocol):
    base_url = "https://api.openai.com/v1"
    key_variable = "OPENAI_API_KEY"
    has_logprobs = True
    cap_names = ("max_tokens", "max_completion_tokens")
    negotiable = MappingProxyType(
        {"max_tokens": ("max_completion_tokens",), "response_format": SCHEMA_WORDS, "temperature": ("temperature",)}
    )

    def path(self, base: str) -> str:
        return f"{base.removesuffix('/chat/completions') or '/v1'}/chat/completions"

    def headers(self, url: URL, key: str | None) -> dict[str, str]:
        if not key:
            return {}
        return {"api-key": key} if "/openai/deployments/" in url.path else {"authorization": f"Bearer {key}"}

    def write(self, prompt: Prompt, logprobs: bool) -> Json:
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        body: Json = {"messages": [*system, *prompt.turns]}
        if prompt.schema:
            wanted = {"name": "verdict", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": wanted}
        if logprobs:
            body |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        return body

    def read(self, body: Any) -> Reply:
        choice, usage = body["choices"][0], body.get("usage") or {}
        message, finish = choice.get("message") or {}, str(choice.get("finish_reason")).lower()
        read, written = token_count(usage, "prompt_tokens"), token_count(usage, "completion_tokens")
        thought = token_count(usage.get("completion_tokens_details"), "reasoning_tokens")
        # Thinking belongs in completion_tokens. Gemini shows it only in the total, and some servers only apart.
        in_total = token_count(usage, "total_tokens") - read if read else 0
        billed = max(in_total, written + thought if thought > written else written)
        fault = None
        if finish.startswith("content_filter") or message.get("refusal"):
            fault = REFUSED
        elif finish in ("length", "max_tokens", "model_length"):
            shown = any(message.get(name) for name in ("reasoning", "reasoning_content", "reasoning_details"))
            fault = CUT_OFF_THINKING if shown or thought or billed > written else CUT_OFF
        elif finish == "error" or choice.get("error") or not message:
            raise LookupError("the provider failed in mid-reply")
        reply = reply_of(body, message.get("content"), fault)
        reply.input_tokens, reply.output_tokens = read or None, billed or None
        if logprobs := choice.get("logprobs"):
            reply.logprobs = _logprobs(logprobs.get("content") or ())
        return reply


def _logprobs(tokens: Any) -> Logprobs | None:
    return [
        (
            str(token["token"]),
            {str(o["token"]): float(o["logprob"]) for o in (token, *(token.get("top_logprobs") or ()))},
        )
        for token in tokens
    ] or None
