"""MLflow's traces, as `Trace.to_json` writes them or in the `trace` column of `search_traces`, and its assessments."""

from collections.abc import Iterator
from typing import Any

from requal.readers.records import JsonRecord
from requal.readers.traces.attributes import described
from requal.readers.traces.spans import (
    AttachedScore,
    ScoreOrigin,
    Shape,
    Span,
    as_object,
    as_objects,
    first_of,
    hex_id,
    required_id,
    score_time,
    seconds,
)

_ORIGINS: dict[str, ScoreOrigin] = {"HUMAN": "human", "LLM_JUDGE": "llm", "AI_JUDGE": "llm", "CODE": "code"}


def _whole(record: JsonRecord) -> JsonRecord:
    return as_object(record["trace"]) if "trace" in record else record


def _is_trace(record: JsonRecord) -> bool:
    trace = _whole(record)
    return "data" in trace and not as_object(trace.get("info")).keys().isdisjoint(("trace_id", "request_id"))


def _trace(record: JsonRecord) -> Iterator[Span | AttachedScore]:
    whole = _whole(record)
    info = as_object(whole["info"])
    trace = required_id(first_of(info, "trace_id", "request_id"))
    notes = as_object(first_of(info, "trace_metadata", "request_metadata")) | as_object(info.get("tags"))
    own_notes = {key: value for key, value in notes.items() if not key.startswith("mlflow.")}
    for fields in as_objects(as_object(whole["data"]).get("spans")):
        status = as_object(fields.get("status"))
        has_failed = str(status.get("code") or fields.get("status_code")).endswith("ERROR")
        span = Span(
            trace,
            required_id(hex_id(fields.get("span_id") or fields["context"]["span_id"])),
            hex_id(first_of(fields, "parent_span_id", "parent_id")),
            name=fields.get("name"),
            start=seconds(first_of(fields, "start_time_unix_nano", "start_time")),
            conversation=notes.get("mlflow.trace.session"),
            error=status.get("message") or fields.get("status_message") or "error" if has_failed else None,
            metadata=own_notes,
        )
        # The other attributes are JSON text, and mostly the call's parameters.
        attributes = as_object(fields.get("attributes"))
        yield from described(span, {key: value for key, value in attributes.items() if "." in key})
    for assessment in as_objects(info.get("assessments")):
        yield from _assessment(assessment | {"trace_id": trace})


def _is_assessment(record: JsonRecord) -> bool:
    return record.keys() >= {"assessment_name", "trace_id"}


def _assessment(record: JsonRecord) -> Iterator[AttachedScore]:
    source, expectation = as_object(record.get("source")), as_object(record.get("expectation"))
    origin: ScoreOrigin = "expected" if expectation else _ORIGINS.get(str(source.get("source_type")), "unknown")
    # A verdict that was overruled is still the judge's verdict. A person's that was overruled no longer stands.
    if str(record.get("valid")).lower() == "false" and origin in ("human", "expected"):
        return
    value: Any = (expectation or as_object(record.get("feedback"))).get("value")
    yield AttachedScore(
        record["trace_id"],
        hex_id(record.get("span_id")),
        first_of(record, "assessment_name", "name"),
        origin,
        as_object(expectation.get("serialized_value")).get("value", value),
        reason=record.get("rationale"),
        author=source.get("source_id"),
        time=score_time(origin, record.get("create_time"), record.get("last_update_time")),
        is_correction=bool(record.get("overrides")),
    )


SHAPES = (Shape("MLflow", _is_trace, _trace), Shape("MLflow", _is_assessment, _assessment, holds_spans=False))
