"""OpenTelemetry's JSON: spans, and the events that may carry their messages and scores."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from requal.readers.records import JsonRecord
from requal.readers.traces.attributes import RESPONSE_ID, described
from requal.readers.traces.spans import AttachedScore, Shape, Span, first_of, hex_id, opened, required_id, seconds

_FAILED = (2, "STATUS_CODE_ERROR")
_SPEAKERS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}


def _is_request(record: JsonRecord) -> bool:
    return "resourceSpans" in record or "resourceLogs" in record


def _spans(record: JsonRecord) -> Iterator[Span | AttachedScore]:
    for resource, fields in _entries(record, "resourceSpans", "scopeSpans", "spans"):
        status = fields.get("status") or {}
        span = Span(
            required_id(hex_id(fields["traceId"])),
            required_id(hex_id(fields["spanId"])),
            hex_id(fields.get("parentSpanId")),
            name=fields.get("name"),
            start=seconds(fields.get("startTimeUnixNano")),
            error=status.get("message") or "error" if status.get("code") in _FAILED else None,
            metadata=resource,
        )
        attributes = _pairs(fields.get("attributes"))
        yield from described(span, attributes)
        for each in fields.get("events") or ():
            details = _pairs(each.get("attributes"))
            is_about_another = details.get(RESPONSE_ID) not in (None, attributes.get(RESPONSE_ID))
            trace, subject = (None, details[RESPONSE_ID]) if is_about_another else (span.trace, span.id)
            yield from event(each.get("name"), trace, subject, details, seconds(each.get("timeUnixNano")))
    for _, log in _entries(record, "resourceLogs", "scopeLogs", "logRecords"):
        details, body = _pairs(log.get("attributes")), opened(_value(log.get("body") or {}))
        trace, subject = hex_id(log.get("traceId")), hex_id(log.get("spanId")) or details.get(RESPONSE_ID)
        time = seconds(first_of(log, "timeUnixNano", "observedTimeUnixNano"))
        details |= body if type(body) is dict else {}
        yield from event(log.get("eventName") or details.get("event.name"), trace, subject, details, time)


def event(
    name: str | None, trace: str | None, span: str | None, details: Mapping[str, Any], time: float | None
) -> Iterator[Span | AttachedScore]:
    """A score, or text for the span. An evaluation does not say whether a person or a model made it."""
    if name == "gen_ai.evaluation.result":
        label, number = details.get("gen_ai.evaluation.score.label"), details.get("gen_ai.evaluation.score.value")
        value, number = (number, None) if label is None else (label, number)
        reason = details.get("gen_ai.evaluation.explanation")
        yield AttachedScore(trace, span, details["gen_ai.evaluation.name"], "unknown", value, number, reason, time=time)
    elif trace and span and name and name.startswith("gen_ai."):
        part = Span(trace, span, start=time, is_event=True)
        if name in _SPEAKERS:
            message = {"role": _SPEAKERS[name], "content": None, "tool_call_id": details.get("id"), **details}
            yield part._replace(input=[message] if details.keys() & {"content", "tool_calls"} else None)
        elif name == "gen_ai.choice":
            said = opened(details.get("message"))
            message = {"role": "assistant", "content": None} | (said if type(said) is dict else {"content": said})
            yield part._replace(output=[message] if first_of(message, "content", "tool_calls") else None)
        else:
            yield from described(part, details)


def _entries(record: JsonRecord, resources: str, scopes: str, entries: str) -> Iterator[tuple[JsonRecord, JsonRecord]]:
    """Each span or log record, with its resource's attributes."""
    for resource in record.get(resources) or ():
        attributes = _pairs((resource.get("resource") or {}).get("attributes"))
        for scope in resource.get(scopes) or ():
            for entry in scope.get(entries) or ():
                yield attributes, entry


def _pairs(pairs: Sequence[JsonRecord] | None) -> dict[str, Any]:
    return {pair["key"]: (typed := pair.get("value") or {}).get("stringValue") or _value(typed) for pair in pairs or ()}


def _value(typed: Mapping[str, Any]) -> Any:
    for kind, value in typed.items():
        if kind == "arrayValue":
            return [_value(each) for each in value.get("values") or ()]
        return _pairs(value.get("values")) if kind == "kvlistValue" else value
    return None


_ADVICE = (
    "Message text is opt-in: set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT for the application, and if the "
    "text goes to the logs, read those too, with a glob that matches both files."
)
SHAPES = (Shape("OpenTelemetry", _is_request, _spans, text_advice=_ADVICE),)
