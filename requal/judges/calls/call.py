"""A call, its reply, and what sends one."""

import asyncio
import hashlib
import json
from dataclasses import dataclass
from typing import Any, Protocol

from requal.config.judges import Price

DEFAULT_CONCURRENCY = 8
EMPTY = "the reply is empty"

Logprobs = list[tuple[str, dict[str, float]]]
"""Each token of a reply, with the log-probabilities of the likeliest tokens in its place."""


class Undelivered(Exception):
    """The call got no answer, for a reason that is not the judge's."""


@dataclass(slots=True)
class Reply:
    text: str = ""
    fault: str | None = None
    """Why no verdict may be taken from it: it is empty, cut off or refused, or the input was too long."""
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    latency_ms: float | None = None
    logprobs: Logprobs | None = None
    room: int | None = None
    """The cap on its tokens, where requal raised that for a model that thinks."""
    retakes: int | None = None
    """How many replies before it were cut off. Its tokens and latency include theirs."""
    lasting: bool = True
    """False if asking again could well give something else, so that it must not be cached."""


class Sender(Protocol):
    concurrency: int
    slots: asyncio.Semaphore

    async def send(self, call: "Call") -> Reply:
        """Raises Undelivered for this call alone, and a RequalError when no call can succeed."""

    def show(self, call: "Call") -> dict[str, Any]:
        """The call as it would be sent, without secrets."""

    async def close(self) -> None: ...


class Caller(Protocol):
    """Sees a call through where that can take several requests."""

    async def ask(self, call: "Call", kept: Reply | None) -> Reply:
        """`kept` is a cached reply that did not stand."""

    def reviewed(self, call: "Call", kept: Reply) -> Reply:
        """A cached reply as it is seen today. If it no longer stands, it is not `lasting`."""


@dataclass(slots=True)
class Call:
    key: bytes
    payload: Any
    sender: Sender
    price: Price | None
    input_tokens: int = 0
    """An estimate, like `output_tokens`."""
    output_tokens: int = 0
    max_output_tokens: int = 0
    caller: Caller | None = None
    """Without one, the call is sent once."""

    def tokens(self, reply: Reply) -> tuple[int, int]:
        """Input and output tokens. A server that reports none is not taken to be free."""
        return (
            self.input_tokens if reply.input_tokens is None else reply.input_tokens,
            self.output_tokens if reply.output_tokens is None else reply.output_tokens,
        )

    def cost(self, reply: Reply) -> float | None:
        return self.price.of(*self.tokens(reply)) + self.price.call * (reply.retakes or 0) if self.price else None


def call_key(receiver: object, repeat: tuple[int, int], request: bytes) -> bytes:
    """The name of a call in the cache. It never changes."""
    return hashlib.sha256(json.dumps([receiver, repeat]).encode() + request).digest()[:16]
