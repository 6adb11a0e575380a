"""LangSmith's runs and feedback, from its SDK, its API or a bulk export."""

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

_ORIGINS: dict[str, ScoreOrigin] = {"app": "human", "model": "llm", "auto_eval": "llm"}


def _is_run(record: JsonRecord) -> bool:
    return record.keys() >= {"id", "run_type"} and not record.keys().isdisjoint(("inputs", "start_time"))


def _run(record: JsonRecord) -> Iterator[Span | AttachedScore]:
    extra = as_object(record.get("extra"))
    metadata = as_object(extra.get("metadata")) | as_object(record.get("metadata"))
    ancestors = opened(record.get("parent_run_ids")) or [None]
    parent = record.get("parent_run_id") or ancestors[-1]
    span = Span(
        required_id(record.get("trace_id") or ancestors[0] or parent or record["id"]),
        required_id(record["id"]),
        parent,
        record["run_type"],
        record.get("name"),
        seconds(record.get("start_time")),
        record.get("inputs"),
        record.get("outputs"),
        metadata.get("ls_model_name") or first_of(as_object(extra.get("invocation_params")), "model", "model_name"),
        # The run's own `session_id` is its project. Only the one in its metadata is a conversation.
        record.get("thread_id") or first_of(metadata, "thread_id", "session_id", "conversation_id"),
        record.get("error"),
        metadata,
    )
    yield span
    for name, pooled in as_object(record.get("feedback_stats")).items():
        if pooled and pooled.get("n") == 1:  # more than one may be the mean of a person and a judge
            value = next(iter(pooled.get("values") or ()), pooled.get("avg"))
            yield AttachedScore(span.trace, span.id, name, "unknown", value, is_summary=True)
    for feedback in as_objects(first_of(record, "feedback", "feedbacks")):
        yield from _feedback({"run_id": span.id, "trace_id": span.trace} | feedback)
    for child in as_objects(record.get("child_runs")):
        yield from _run(child | {"trace_id": span.trace, "parent_run_id": span.id})


def _is_feedback(record: JsonRecord) -> bool:
    return record.keys() >= {"run_id", "key"} and not record.keys().isdisjoint(("score", "value"))


def _feedback(record: JsonRecord) -> Iterator[AttachedScore]:
    source, word, number = as_object(record.get("feedback_source")), first_of(record, "value"), record.get("score")
    value, number = (word, number) if type(word) is str or number is None else (number, None)
    origin = _ORIGINS.get(str(source.get("type")).lower(), "unknown")
    score = AttachedScore(
        record.get("trace_id") or None,
        record["run_id"],
        record["key"],
        origin,
        value,
        number,
        record.get("comment"),
        first_of(source, "user_name", "user_id"),
        score_time(origin, record.get("created_at"), record.get("modified_at")),
    )
    if not score.span:  # feedback on a whole experiment
        return
    yield score
    # Someone who overrules an evaluator leaves its score as it is, and adds a correction.
    correction = as_object(record.get("correction"))
    if score.origin == "llm" and (corrected := first_of(correction, "score", "value")) is not None:
        reason, time = correction.get("explanation"), seconds(record.get("modified_at"))
        yield AttachedScore(*score[:3], "human", corrected, reason=reason, time=time, is_correction=True)


SHAPES = (Shape("LangSmith", _is_run, _run), Shape("LangSmith", _is_feedback, _feedback, holds_spans=False))
