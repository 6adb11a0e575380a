"""What every tool's export is turned into: spans, and the scores attached to them."""

import ast
import base64
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from requal.readers.json_text import parse_json
from requal.readers.records import JsonRecord

SpanKind = Literal["llm", "tool", "retriever", "aside", "step"]
"""An aside, such as an evaluator or a guardrail, is no part of the answer. A step is anything else."""
ScoreOrigin = Literal["human", "llm", "code", "unknown", "expected"]
"""`expected` marks an expected answer, which MLflow files with the scores."""

_KINDS: dict[SpanKind, str] = {
    "llm": "llm chat chat_model generation text_completion generate_content completion",
    "tool": "tool execute_tool",
    "retriever": "retriever retrieval",
    "aside": "evaluator guardrail embedding embeddings reranker memory",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_LAST_SECOND = 1e11


class Span(NamedTuple):
    """`input` and `output` are as the tool recorded them: text, JSON text, or parsed JSON."""

    trace: str
    id: str
    parent: str | None = None
    type: str | None = None
    """The tool's own word for the span's kind."""
    name: str | None = None
    start: float | None = None
    input: Any = None
    output: Any = None
    model: str | None = None
    conversation: str | None = None
    error: str | None = None
    metadata: Mapping[str, Any] | None = None
    is_event: bool = False
    """An event holds part of a span's text, such as one message, and is added to the span."""


class AttachedScore(NamedTuple):
    """`span` is None for a score of the whole trace, and `trace` is None where the export names only the span."""

    trace: str | None
    span: str | None
    name: str
    origin: ScoreOrigin
    value: Any
    number: Any = None
    """The number that goes with a value in words."""
    reason: str | None = None
    author: str | None = None
    time: float | None = None
    is_correction: bool = False
    is_summary: bool = False
    """A summary stands in for scores that were not exported, and gives way to them."""


@dataclass(frozen=True)
class Shape:
    """One kind of record in a tool's exports."""

    tool: str
    fits: Callable[[JsonRecord], bool]
    read: Callable[[JsonRecord], Iterator[Span | AttachedScore]]
    holds_spans: bool = True
    text_advice: str = "Turn on the recording of inputs and outputs, and export them with the rest."
    """What to do about an export that has no message text."""


@lru_cache(maxsize=256)
def kind_of(span_type: str | None) -> SpanKind:
    return _KIND_OF.get(span_type.lower(), "step") if span_type else "step"


def opened(value: Any) -> Any:
    """The JSON that a text holds, or the list or dictionary that pandas wrote there. Anything else as it is."""
    if type(value) is not str or value[:1] not in '{["n':
        return value
    if value.startswith(("{'", "[{'", "['")):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(value)
    elif value.startswith(("{", "[", '"')) or value == "null":
        try:
            return parse_json(value)
        except ValueError:
            pass
    return value


def as_object(value: Any) -> dict[str, Any]:
    inner = opened(value) if type(value) is str else value
    return inner if type(inner) is dict else {}


def as_objects(value: Any) -> list[dict[str, Any]]:
    inner = value and opened(value)
    return [each for each in inner if type(each) is dict] if type(inner) is list else []


def first_of(record: Mapping[str, Any], *keys: str) -> Any:
    """The first of these fields that is filled in."""
    for key in keys:
        if (value := record.get(key)) is not None and value != "":
            return value
    return None


def required_id(value: Any) -> str:
    if not value:
        raise ValueError("an id is blank")
    return str(value)


def hex_id(value: str | None) -> str | None:
    """OpenTelemetry's ids come as hex, with or without 0x, or in base64."""
    if not value:
        return None
    return base64.b64decode(value, "-_").hex() if value.endswith("=") else value.lower().removeprefix("0x")


def score_time(origin: ScoreOrigin, created: Any, changed: Any) -> float | None:
    """When a verdict could first be seen, or when a person last changed their answer."""
    return seconds(created or changed if origin in ("llm", "code") else changed or created)


def seconds(time: Any) -> float | None:
    """Since 1970, from an ISO time or from a count in any unit. A time without a zone is UTC."""
    if not time:
        return None
    if type(time) is str and "-" in time:
        moment = datetime.fromisoformat(time.removesuffix(" UTC"))
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    count = float(time)
    for unit in (1, 1e3, 1e6, 1e9):
        if 0 <= count < _LAST_SECOND * unit:
            return count / unit
    raise ValueError(f"{time} is no time")
