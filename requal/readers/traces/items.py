"""A trace as the record of one item, or as a record for each of its spans."""

import json
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from requal.readers.records import JsonRecord
from requal.readers.traces.envelopes import is_call
from requal.readers.traces.scores import score_columns
from requal.readers.traces.spans import AttachedScore, Span, opened
from requal.readers.traces.tree import Exchange, SpanTree

COLUMNS = (
    *("id", "trace_id", "name", "type", "input", "output", "context", "messages", "model", "time", "conversation"),
    *("cluster", "error", "metadata", "inputs", "outputs"),
)
ITEM_COLUMNS = {field: field for field in ("id", "input", "output", "context", "messages", "time", "cluster")}
ITEM_COLUMNS["system"] = "model"
_as_stored = json.JSONEncoder(sort_keys=True).encode


def trace_records(tree: SpanTree, scores: Sequence[AttachedScore]) -> Iterator[JsonRecord]:
    """None for a trace without a question or an answer, such as a health check's.

    Its scores are those of the trace, its root and the spans that gave its answer. Any other rates a step.
    """
    exchange = tree.exchange(tree.roots)
    if exchange.question or exchange.answer:
        root = tree.roots[0]
        own = [score for score in scores if _is_of_whole(tree, score, exchange)]
        conversation = _conversation(tree)
        cluster = conversation or exchange.question or exchange.answer
        yield _record(root.trace, root, exchange, own) | {"conversation": conversation, "cluster": cluster}


def span_records(tree: SpanTree, scores: Sequence[AttachedScore], types: Collection[str]) -> Iterator[JsonRecord]:
    """Those of these `types`, or of any if there are none. The span that gave the answer has the trace's scores too."""
    whole, conversation = tree.exchange(tree.roots), _conversation(tree)
    of_whole = [score for score in scores if _is_of_whole(tree, score, whole)]
    for span in tree.spans:
        if types and (span.type or "").casefold() not in types:
            continue
        exchange = tree.exchange_of(span) if span.input is not None or span.output is not None else None
        if exchange and (exchange.question or exchange.answer):
            speaks_for_trace = span.id == tree.roots[0].id if len(tree.roots) == 1 else False
            is_answer = speaks_for_trace or tree.gives(span, whole.answer)
            own = of_whole if is_answer else [score for score in scores if score.span == span.id]
            cluster = conversation or whole.question or span.trace
            yield _record(span.id, span, exchange, own) | {"conversation": conversation, "cluster": cluster}


def _is_of_whole(tree: SpanTree, score: AttachedScore, whole: Exchange) -> bool:
    if score.span is None or score.span == score.trace:
        return True
    span = tree.by_id.get(score.span)
    is_root = len(tree.roots) == 1 and span is tree.roots[0]
    return span is not None and (is_root or span is whole.answering or tree.gives(span, whole.answer))


def _conversation(tree: SpanTree) -> str | None:
    return next((span.conversation for span in tree.spans if span.conversation), None)


def _record(identity: str, span: Span, exchange: Exchange, scores: Sequence[AttachedScore]) -> JsonRecord:
    asking, answering = exchange.asking or span, exchange.answering or span
    return {
        "id": identity,
        "trace_id": span.trace,
        "name": span.name,
        "type": span.type,
        "input": exchange.question,
        "output": exchange.answer,
        "context": exchange.context,
        "messages": exchange.transcript and _as_stored(exchange.transcript),
        "model": exchange.model,
        "time": span.start and datetime.fromtimestamp(span.start, UTC).replace(tzinfo=None).isoformat(),
        "error": span.error or answering.error,
        "metadata": {**(asking.metadata or {}), **(span.metadata or {})} or None,
        "inputs": _own_object(asking.input),
        "outputs": _own_object(answering.output),
        **(score_columns(scores) if scores else {}),
    }


def _own_object(recorded: Any) -> Any:
    """An application's own arguments or result, from which a source may pick another field."""
    value = opened(recorded) if type(recorded) is not str or recorded.startswith("{") else None
    return value if type(value) is dict and not is_call(value) else None
