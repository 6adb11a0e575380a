"""From the files of an export to its items: the spans are sorted by trace, and each trace is made into records."""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.readers.cells import integer_array, text_array, text_column
from requal.readers.records import JsonRecord, Part
from requal.readers.traces import workers
from requal.readers.traces.attributes import RESPONSE_ID
from requal.readers.traces.exports import Export
from requal.readers.traces.grouping import Offsets, scores_by_span, set_aside, traces_in
from requal.readers.traces.items import span_records, trace_records
from requal.readers.traces.spans import AttachedScore, Span
from requal.readers.traces.tree import SpanTree

POSITION = "__position__"
A_FILE = 1 << 46
"""How far apart the positions of two files' first records are."""
BUCKET_BYTES = 1 << 22
SHARED_FROM_BYTES = 1 << 25
"""From this size, other processes save more time than they take to start."""
_BATCH = 1000


def assemble(exports: Sequence[Export], span_types: Collection[str] | None) -> tuple[pa.Table, Counter[str]]:
    """The items as their traces first appeared, with POSITION, and counts of `traces`, `scored` and `without_text`.

    Items are traces if `span_types` is None, and else the spans of those types, or of any if there are none.
    """
    size = sum(export.size for export in exports)
    n_buckets, n_workers = size // BUCKET_BYTES + 1, workers.available() if size >= SHARED_FROM_BYTES else 1
    with tempfile.TemporaryDirectory(prefix="requal-") as name:
        paths = [Path(name) / f"spans-{i}" for i in range(n_workers)]
        sorting = [partial(_sort, exports, (i, n_workers), n_buckets, path) for i, path in enumerate(paths)]
        files = dict(zip(paths, workers.results_of(sorting, Path(name)), strict=True))
        making = [partial(_make, exports, span_types, range(i, n_buckets, n_workers), files) for i in range(n_workers)]
        made = workers.results_of(making, Path(name))
    return _in_order([part for parts, _ in made for part in parts]), sum((counts for _, counts in made), Counter())


def _sort(exports: Sequence[Export], share: tuple[int, int], n_buckets: int, path: Path) -> Offsets:
    entries = (entry for i, export in enumerate(exports) for entry in export.entries(i * A_FILE, share))
    return set_aside(entries, n_buckets, path)


def _make(
    exports: Sequence[Export], span_types: Collection[str] | None, buckets: range, files: Mapping[Path, Offsets]
) -> tuple[list[Part], Counter[str]]:
    counts: Counter[str] = Counter()
    by_span = scores_by_span(files)

    def records(position: int, spans: list[Span], scores: list[AttachedScore]) -> list[JsonRecord]:
        for span in spans if by_span else ():
            for key in (span.id, str(span.metadata and span.metadata.get(RESPONSE_ID))):
                scores += (AttachedScore(span.trace, span.id, *fields[2:]) for fields in by_span.get(key, ()))
        try:
            tree = SpanTree(spans)
            made = list(trace_records(tree, scores) if span_types is None else span_records(tree, scores, span_types))
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
            export = exports[position // A_FILE]
            cause = f"trace {quoted(spans[0].trace)} is not as {export.shape.tool} writes them ({error})."
            raise InputError(cause, "Remove it, or export the file again.", file=export.path) from None
        counts["traces"] += 1
        counts["scored"] += any(not score.is_summary for score in scores)
        counts["without_text"] += not made and span_types is None and tree.calls_a_model()
        return made

    traces = (trace for bucket in buckets for trace in traces_in(bucket, files))
    return list(_parts((trace[0], record) for trace in traces for record in records(*trace))), counts


def _parts(placed: Iterator[tuple[int, JsonRecord]]) -> Iterator[Part]:
    while batch := list(islice(placed, _BATCH)):
        positions, records = zip(*batch, strict=True)
        names: set[str] = set().union(*records)
        part = {name: text_array([record.get(name) for record in records]) for name in names}
        yield part | {POSITION: integer_array(positions)}


def _in_order(parts: list[Part]) -> pa.Table:
    """A column at a time, each given up as soon as it is copied."""
    blanks = [pa.nulls(len(part[POSITION]), pa.string()) for part in parts]
    positions = pa.chunked_array([part.pop(POSITION) for part in parts], pa.int64())
    order = pc.sort_indices(positions)
    columns = {POSITION: positions.take(order)}
    for name in sorted(set().union(*parts)):
        columns[name] = text_column([part.pop(name, blank) for part, blank in zip(parts, blanks, strict=True)]).take(
            order
        )
    return pa.table(columns)
