"""Phoenix's spans and annotations, from its API or as a saved DataFrame.

The console exporter of OpenTelemetry's Python SDK writes spans in the same shape.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from requal.readers.records import JsonRecord
from requal.readers.traces.attributes import INPUTS, LISTS, OUTPUTS, annotation, described
from requal.readers.traces.otlp import event
from requal.readers.traces.spans import (
    AttachedScore,
    Shape,
    Span,
    as_object,
    as_objects,
    first_of,
    hex_id,
    opened,
    required_id,
    score_time,
    seconds,
)

_WHOLE = frozenset((*INPUTS, *OUTPUTS, "gen_ai.system_instructions", "metadata")) - frozenset(LISTS)
_NESTED = frozenset(key.partition(".")[0] for key in (*INPUTS, *OUTPUTS, *LISTS, "session.id")) | frozenset(LISTS)
"""The keys that show attributes to be nested, which the API gives flat."""


def _is_span(record: JsonRecord) -> bool:
    if "start_time" not in record:
        return False
    ids = _group(record, "context")
    return "trace_id" in ids and "span_id" in ids


def _span(record: JsonRecord) -> Iterator[Span | AttachedScore]:
    ids, status = _group(record, "context"), as_object(record.get("status")) or record
    span = Span(
        required_id(hex_id(ids["trace_id"])),
        required_id(hex_id(ids["span_id"])),
        hex_id(record.get("parent_id")),
        record.get("span_kind"),
        record.get("name"),
        seconds(record["start_time"]),
        error=first_of(status, "status_message", "description") or "error" if _has_failed(status) else None,
    )
    attributes = record.get("attributes")
    if type(attributes) is not dict or not _NESTED.isdisjoint(attributes):
        attributes = {}
        _flatten(_group(record, "attributes"), "", attributes)
    yield from described(span, attributes)
    for each in as_objects(record.get("events")):
        details = as_object(each.get("attributes"))
        yield from event(each.get("name"), span.trace, span.id, details, seconds(each.get("timestamp")))
    for each in as_objects(record.get("annotations")):
        yield from _annotation({"span_id": span.id, "trace_id": span.trace} | each)


def _has_failed(status: Mapping[str, Any]) -> bool:
    return status.get("status_code") == "ERROR"


def _group(record: JsonRecord, name: str) -> dict[str, Any]:
    """An object, which a DataFrame spreads over columns such as `context.span_id`."""
    if name in record:
        return as_object(record[name])
    return {key[len(name) + 1 :]: value for key, value in record.items() if key.startswith(f"{name}.")}


def _flatten(nested: Mapping[str, Any], prefix: str, flat: dict[str, Any]) -> None:
    for name, value in nested.items():
        key = prefix + name
        if key in LISTS and type(listed := opened(value)) is list:
            value = listed
        if key in _WHOLE or type(value) not in (dict, list):
            if value is not None:
                flat[key] = value
        elif type(value) is dict:
            _flatten(value, f"{key}.", flat)
        elif key.startswith(LISTS):
            _flatten({str(index): each for index, each in enumerate(value)}, f"{key}.", flat)
        else:
            flat[key] = value


def _is_annotation(record: JsonRecord) -> bool:
    return "annotator_kind" in record and not record.keys().isdisjoint(("span_id", "context.span_id", "trace_id"))


def _annotation(record: JsonRecord) -> Iterator[AttachedScore]:
    fields = record | _group(record, "result") | {"name": required_id(first_of(record, "annotation_name", "name"))}
    span = hex_id(first_of(record, "span_id", "context.span_id"))
    if "document_position" not in record:  # which rates one retrieved document
        score = annotation(hex_id(record.get("trace_id")), span, fields)
        yield score._replace(time=score_time(score.origin, record.get("created_at"), record.get("updated_at")))


_ADVICE = "Unset OPENINFERENCE_HIDE_INPUTS and OPENINFERENCE_HIDE_OUTPUTS, and export the spans with their attributes."
SHAPES = (
    Shape("Phoenix", _is_span, _span, text_advice=_ADVICE),
    Shape("Phoenix", _is_annotation, _annotation, holds_spans=False),
)
