"""Langfuse's observations, traces and scores: in camelCase from its API and tables, in snake_case from blob storage."""

from collections.abc import Iterator

from requal.readers.records import JsonRecord
from requal.readers.traces.spans import (
    AttachedScore,
    ScoreOrigin,
    Shape,
    Span,
    as_object,
    as_objects,
    first_of,
    opened,
    required_id,
    score_time,
    seconds,
)

_TRACE_ID, _START = ("traceId", "trace_id"), ("startTime", "start_time")
_ORIGINS: dict[str, ScoreOrigin] = {"ANNOTATION": "human", "EVAL": "llm"}
_DETAILS = ("environment", "userId", "user_id", "release", "version", "tags", "traceName", "trace_name", "promptName")
_NOT_SCORES = frozenset(
    (
        *("input", "output", "metadata", "tags", "traceTags", "trace_tags", "comments", "observations", "scores"),
        *("toolCalls", "tool_calls", "toolCallNames", "tool_call_names", "toolDefinitions", "tool_definitions", "name"),
        *("id", "type", "projectId", "parentObservationId", "sessionId", "model", *_TRACE_ID, *_START, *_DETAILS),
    )
)


def _has(record: JsonRecord, *spellings: tuple[str, ...]) -> bool:
    return not any(map(record.keys().isdisjoint, spellings))


def _is_observation(record: JsonRecord) -> bool:
    return _has(record, ("id",), ("type",), _TRACE_ID, _START)


def _observation(record: JsonRecord) -> Iterator[Span | AttachedScore]:
    trace = required_id(first_of(record, *_TRACE_ID))
    parent = first_of(record, "parentObservationId", "parent_observation_id") or trace
    return _read(record, trace, parent, record["type"])


def _is_trace(record: JsonRecord) -> bool:
    return _has(record, ("id",), ("timestamp",), ("htmlPath", "bookmarked"), ("sessionId", "session_id", "projectId"))


def _trace(record: JsonRecord) -> Iterator[Span | AttachedScore]:
    yield from _read(record, required_id(record["id"]), None, "TRACE")
    for observation in as_objects(record.get("observations")):
        yield from _observation({"traceId": record["id"]} | observation)


def _read(record: JsonRecord, trace: str, parent: str | None, kind: str) -> Iterator[Span | AttachedScore]:
    # Langfuse traces its own judges, in environments such as langfuse-llm-as-a-judge.
    is_judge = str(record.get("environment")).startswith("langfuse-")
    span = Span(
        trace,
        required_id(record["id"]),
        parent,
        "EVALUATOR" if is_judge else kind,
        record.get("name"),
        seconds(first_of(record, *_START, "timestamp")),
        record.get("input"),
        record.get("output"),
        first_of(record, "model", "providedModelName", "provided_model_name"),
        first_of(record, "sessionId", "session_id"),
        first_of(record, "statusMessage", "status_message") or "error" if record.get("level") == "ERROR" else None,
        {key: record[key] for key in _DETAILS if record.get(key)} | as_object(record.get("metadata")),
    )
    yield span
    for score in as_objects(record.get("scores")):
        yield from _score({"traceId": trace} | score)
    # A table in the web interface exports each score as a list under its name, and does not say who gave it.
    for name in record.keys() - _NOT_SCORES:
        if type(values := opened(record[name])) is list and len(values) == 1:
            yield AttachedScore(trace, span.id, name, "unknown", values[0], is_summary=True)


def _is_score(record: JsonRecord) -> bool:
    return _has(record, ("name",), ("value", "stringValue", "string_value"), ("subject", *_TRACE_ID))


def _score(record: JsonRecord) -> Iterator[AttachedScore]:
    subject = as_object(record.get("subject"))
    trace, span = first_of(record, *_TRACE_ID), first_of(record, "observationId", "observation_id")
    if subject.get("kind") == "trace":
        trace = subject["id"]
    elif subject.get("kind") == "observation":
        trace, span = subject.get("traceId"), subject["id"]
    if (trace or span) and first_of(record, "dataType", "data_type") not in ("CORRECTION", "TEXT"):
        origin = _ORIGINS.get(str(record.get("source")), "unknown")
        created = first_of(record, "createdAt", "created_at", "timestamp")
        yield AttachedScore(
            trace,
            span,
            record["name"],
            origin,
            first_of(record, "stringValue", "string_value", "value"),
            reason=record.get("comment"),
            author=first_of(record, "authorUserId", "author_user_id"),
            time=score_time(origin, created, first_of(record, "updatedAt", "updated_at")),
        )


_ADVICE = 'Export again with the field group "io", which holds the inputs and outputs.'
SHAPES = (
    Shape("Langfuse", _is_observation, _observation, text_advice=_ADVICE),
    Shape("Langfuse", _is_trace, _trace, text_advice=_ADVICE),
    Shape("Langfuse", _is_score, _score, holds_spans=False),
)
