"""What a wire protocol has to provide, and the helpers that they share for reading a reply."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from yarl import URL

from requal.judges.calls.call import EMPTY, Reply

DEFAULT_MAX_TOKENS = 1024
CUT_OFF = 'the reply was cut off. Raise "max_tokens" under params'
CUT_OFF_THINKING = 'the reply was cut off while the model was thinking. Raise "max_tokens" under params'
REFUSED = "the model refused to answer"
SCHEMA_WORDS = ("response_format", "output_config", "json_schema", "output format", "structured output")

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    turns: Sequence[Mapping[str, str]]
    schema: Json | None = None
    """A JSON schema for the reply, for servers that can enforce one."""


class WireProtocol(ABC):
    base_url: str
    """The provider's own."""
    key_variable: str
    """Where its key usually is in the environment."""
    has_logprobs: bool
    negotiable: Mapping[str, tuple[str, ...]]
    """requal's own parameters that a model may refuse, each with the words by which an error names it."""
    cap_names: tuple[str, ...] = ("max_tokens",)
    """The names for a limit on output tokens: the usual one, then any for a model that refuses it."""
    merged: tuple[str, ...] = ()
    """Objects in the body that hold requal's own keys beside a team's, so that `params` adds to them."""

    @abstractmethod
    def path(self, base: str) -> str:
        """The path to post to, from that of `base_url`."""

    @abstractmethod
    def headers(self, url: URL, key: str | None) -> dict[str, str]: ...

    @abstractmethod
    def write(self, prompt: Prompt, logprobs: bool) -> Json:
        """The part of the body that holds the prompt. It goes into cache keys, so it never changes."""

    @abstractmethod
    def read(self, body: Any) -> Reply:
        """Raises LookupError, TypeError or AttributeError for a body of another shape."""

    def thinking_budget(self, params: Json) -> int:
        """The output tokens that these parameters set aside for thinking."""
        return 0


def reply_of(body: Any, content: Any, fault: str | None) -> Reply:
    """`content` is text, or a list of typed parts."""
    if not isinstance(content, str):
        content = "".join(part["text"] or "" for part in content or () if part["type"] == "text")
    fault = fault or (None if content.strip() else EMPTY)
    model = body.get("model")
    return Reply(content, fault, model if isinstance(model, str) else None, lasting=fault != EMPTY)


def token_count(usage: Any, name: str) -> int:
    """0 if the server did not count."""
    count = usage.get(name) if usage else None
    return count if isinstance(count, int) and 0 <= count < 2**32 else 0
