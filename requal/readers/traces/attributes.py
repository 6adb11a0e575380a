"""A span from its OpenTelemetry attributes, in the conventions of GenAI, OpenInference or MLflow."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from requal.readers.cells import as_text
from requal.readers.traces.spans import AttachedScore, ScoreOrigin, Span, as_object, first_of, opened

RESPONSE_ID = "gen_ai.response.id"
LISTS = (
    *("llm.input_messages", "llm.output_messages", "retrieval.documents", "annotations", "evaluations"),
    *("gen_ai.prompt", "gen_ai.completion"),
)
"""Attributes whose elements are spelt out one field at a time, as in `llm.input_messages.0.message.role`."""
INPUTS = (
    *("gen_ai.input.messages", "gen_ai.tool.call.arguments", "gen_ai.retrieval.query.text", "input.value"),
    *("mlflow.spanInputs", "langfuse.observation.input", "traceloop.entity.input", "gen_ai.prompt"),
)
OUTPUTS = (
    *("gen_ai.output.messages", "gen_ai.tool.call.result", "gen_ai.retrieval.documents", "output.value"),
    *("mlflow.spanOutputs", "langfuse.observation.output", "traceloop.entity.output", "gen_ai.completion"),
)
_MESSAGE_LISTS = (("gen_ai", "prompt", "completion"), ("llm", "input_messages", "output_messages"))
_TYPES = ("openinference.span.kind", "mlflow.spanType", "gen_ai.operation.name", "langfuse.observation.type")
_FIELDS = {
    "input": INPUTS,
    "output": OUTPUTS,
    "system": ("gen_ai.system_instructions",),
    "type": (*_TYPES, "llm.request.type", "traceloop.span.kind"),
    "tool": ("gen_ai.tool.name", "tool.name"),
    "model": ("gen_ai.response.model", "llm.model_name", "mlflow.llm.model", "gen_ai.request.model"),
    "conversation": ("gen_ai.conversation.id", "session.id"),
}
_PLACES = {key: (field, rank) for field, keys in _FIELDS.items() for rank, key in enumerate(keys)}
_NO_RANK = len(_PLACES)
_LISTED = tuple(f"{name}." for name in LISTS)
_BULKY = (
    *("llm.tools", "llm.invocation", "llm.prompt", "embedding.", "reranker.", "tool.", "gen_ai.tool.", "mlflow."),
    *("input.mime", "output.mime"),
)
_ORIGINS: dict[str, ScoreOrigin] = {"HUMAN": "human", "LLM": "llm", "CODE": "code"}


def described(span: Span, attributes: Mapping[str, Any]) -> Iterator[Span | AttachedScore]:
    """The span with what its attributes say, and the annotations among them. The other attributes are metadata."""
    fields: dict[str, Any] = {}
    ranks: dict[str, int] = {}
    lists: dict[str, Any] = {}
    metadata = dict(span.metadata or ())
    for key, value in attributes.items():
        use, place, rank = _use_of(key)
        if use == "field":
            if value is not None and rank < ranks.get(place, _NO_RANK):
                fields[place], ranks[place] = value, rank
        elif use == "element":
            branch = lists
            for step in place:
                branch = branch.get(step) or branch.setdefault(step, {})
            branch[rank] = value
        elif use == "note":
            metadata[key] = value
        elif use == "notes":
            metadata |= as_object(value)
    given, result = fields.get("input"), fields.get("output")
    for group, prompt, reply in _MESSAGE_LISTS if lists else ():
        if group in lists:
            given = _messages(lists[group].get(prompt), "user") or given
            result = _messages(lists[group].get(reply), "assistant") or result
    if "retrieval" in lists:
        result = _elements(lists["retrieval"]["documents"]) or result
    if given and "system" in fields:
        given = {"system": opened(fields["system"]), "messages": opened(given)}
    model = _word(fields.get("model"))
    kind = _word(fields.get("type")) or span.type or (model and "chat")
    name, conversation = _word(fields.get("tool")) or span.name, _word(fields.get("conversation")) or span.conversation
    yield Span(
        *span[:3], kind, name, span.start, given, result, model, conversation, span.error, metadata, span.is_event
    )
    for key in ("annotation", "evaluation") if "annotations" in lists or "evaluations" in lists else ():
        for element in _elements(lists.get(f"{key}s")):
            yield annotation(span.trace, span.id, element[key])


def annotation(trace: str | None, span: str | None, fields: Mapping[str, Any]) -> AttachedScore:
    """In OpenInference's words, which are Phoenix's too."""
    label, number = first_of(fields, "label"), first_of(fields, "score")
    origin = _ORIGINS.get(str(fields.get("annotator_kind")).upper(), "unknown")
    value, number = (number, None) if label is None else (label, number)
    author = first_of(fields, "user_id", "identifier")
    return AttachedScore(trace, span, fields["name"], origin, value, number, fields.get("explanation"), author)


@lru_cache(maxsize=10_000)
def _use_of(key: str) -> tuple[str, Any, Any]:
    """What an attribute is for: with a field's name and the key's rank for it, or an element's path and last key."""
    if key in _PLACES:
        return "field", *_PLACES[key]
    if key.startswith(_LISTED):
        *path, last = key.split(".")
        return "element", path, last
    return "notes" if key == "metadata" else "" if key.startswith(_BULKY) else "note", None, None


def _word(value: Any) -> str | None:
    """MLflow writes every attribute as JSON."""
    return value if value is None or (type(value) is str and value[:1] != '"') else as_text(opened(value))


def _elements(numbered: Any) -> list[Any]:
    return [numbered[key] for key in sorted(filter(str.isdigit, numbered), key=int)] if type(numbered) is dict else []


def _messages(numbered: Any, usual_role: str) -> list[dict[str, Any]]:
    return [_message(each.get("message", each), usual_role) for each in _elements(numbered)]


def _message(fields: dict[str, Any], usual_role: str) -> dict[str, Any]:
    message = {"role": usual_role, "content": None} | fields
    if "contents" in fields:
        message["content"] = [part.get("message_content", part) for part in _elements(fields["contents"])]
    if "tool_calls" in fields:
        message["tool_calls"] = [call.get("tool_call", call) for call in _elements(fields["tool_calls"])]
    return message
