"""The exports of one source as a table of items, which any command can then read as it reads a CSV file."""

import gc
import logging
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import groupby, islice
from pathlib import Path

import pyarrow as pa

from requal.errors import InputError
from requal.readers.cells import ROW, integer_array, text_array
from requal.readers.grids import Grid
from requal.readers.gzip_files import stamp
from requal.readers.records import JsonRecord, Part
from requal.readers.traces.attributes import RESPONSE_ID
from requal.readers.traces.exports import Export, is_empty, not_an_export, open_export
from requal.readers.traces.grouping import TraceGroups
from requal.readers.traces.items import COLUMNS, span_records, trace_records
from requal.readers.traces.scores import FEEDBACK, ORIGINS
from requal.readers.traces.spans import AttachedScore, Span
from requal.readers.traces.tree import SpanTree
from requal.wording import counted

TYPE_COLUMNS = ("type", "run_type", "span_kind", "span_type")
"""Each tool's name for the column that holds a span's kind. Any of them may be used with any tool."""
_BATCH = 1000


@dataclass(frozen=True)
class ExportSet:
    """Files that are read together, as one trace's spans and scores may be spread over several."""

    files: tuple[Path, ...]
    scores: tuple[Path, ...]
    encoding: str
    by_span: bool
    types: frozenset[str]
    """The kinds of span to read, in lower case. Empty for all."""

    def grid(self, file: Path) -> Grid:
        """The items whose trace first appears in this file."""
        parts = _assembled(self, tuple(map(stamp, (*self.files, *self.scores))))
        attached = {name for each in parts.values() for part in each for name in part} - {*COLUMNS, FEEDBACK, ROW}
        header = [*COLUMNS, *sorted(attached), *TYPE_COLUMNS[1:], FEEDBACK]
        return Grid(header, partial(_picked, parts.get(file, []), header), hidden=(*TYPE_COLUMNS[1:], FEEDBACK))


def is_item_column(name: str) -> bool:
    """Whether a table of traces could have this column or dotted path."""
    head, dot, _ = name.casefold().partition(".")
    return head in (("metadata", "inputs", "outputs", *ORIGINS) if dot else (*COLUMNS, *TYPE_COLUMNS))


def release_memory() -> None:
    """The last table is kept, since its items, labels and verdicts are asked for one after another."""
    _assembled.cache_clear()


def _picked(parts: Sequence[Part], header: Sequence[str], places: Collection[int]) -> list[pa.Table]:
    names = {str(place): "type" if header[place] in TYPE_COLUMNS else header[place] for place in places} | {ROW: ROW}
    blanks = (pa.nulls(len(part[ROW]), pa.string()) for part in parts)
    return [
        pa.table({place: part.get(name, blank) for place, name in names.items()})
        for part, blank in zip(parts, blanks, strict=True)
    ]


@lru_cache(maxsize=1)
def _assembled(exports: ExportSet, _stamps: object) -> dict[Path, list[Part]]:
    with TraceGroups() as groups, _without_cycle_collection():
        assembly = _Assembly(exports, groups)
        for path in (*exports.files, *exports.scores):
            assembly.take(path)
        by_file = groupby(assembly.records(), key=lambda pair: pair[0])
        parts = {file: list(_parts(record for _, record in pairs)) for file, pairs in by_file}
    assembly.check(has_items=bool(parts))
    return parts


def _parts(records: Iterator[JsonRecord]) -> Iterator[Part]:
    row = 1
    while batch := list(islice(records, _BATCH)):
        names: set[str] = set().union(*batch)
        part = {name: text_array([record.get(name) for record in batch]) for name in names}
        yield part | {ROW: integer_array(range(row, row + len(batch)))}
        row += len(batch)


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Parsed JSON has no cycles, and looking for them among millions of objects would take much of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass
class _Assembly:
    exports: ExportSet
    groups: TraceGroups
    opened: list[Export] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """How many traces had appeared by the end of each opened file."""
    by_span: defaultdict[str, list[AttachedScore]] = field(default_factory=lambda: defaultdict(list))
    """The scores that name no trace."""
    n_traces: int = 0
    n_without_text: int = 0
    n_scored: int = 0

    def take(self, path: Path) -> None:
        if (export := open_export(path, self.exports.encoding)) is None:
            if is_empty(path):
                return
            raise not_an_export(path, self.exports.encoding, "traces" if path in self.exports.files else "scores")
        for entry in export.entries():
            if entry.trace:
                self.groups.add(entry.trace, entry)
            elif type(entry) is AttachedScore and entry.span:
                self.by_span[entry.span].append(entry)
        self.opened.append(export)
        self.ends.append(len(self.groups))

    def records(self) -> Iterator[tuple[Path, JsonRecord]]:
        for number, spans, scores in self.groups:
            export = self.opened[bisect_right(self.ends, number)]
            if not spans:
                continue
            scores += self._scores_of(spans) if self.by_span else ()
            try:
                tree = SpanTree(spans)
                by_span = self.exports.by_span
                records = list(
                    span_records(tree, scores, self.exports.types) if by_span else trace_records(tree, scores)
                )
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
                cause = f"trace {spans[0].trace[:80]!r} is not as {export.shape.tool} writes them ({error})."
                raise InputError(cause, "Remove it, or export the file again.", file=export.path) from None
            self.n_traces += 1
            self.n_scored += any(not score.is_summary for score in scores)
            self.n_without_text += not records and not by_span and "llm" in tree.kinds.values() and _is_product(tree)
            for record in records:
                yield export.path, record

    def check(self, *, has_items: bool) -> None:
        exports, first = self.exports, self.exports.files[0]
        if not self.n_traces:
            fix = "Name the export of traces, and give any scores with --scores or `scores`."
            raise InputError("it holds no spans or traces.", fix, file=first)
        if not has_items and exports.types:
            cause = f"no span of the type {' or '.join(sorted(exports.types))} has any text."
            raise InputError(cause, "Check the filter against the types in the export.", file=first)
        if not has_items:
            cause = f"none of its {counted(self.n_traces, 'trace')} holds the text of a message."
            raise InputError(cause, self.opened[0].shape.text_advice, file=first)
        if exports.scores and not self.n_scored and not all(map(is_empty, exports.scores)):
            cause = f"none of these scores is for a trace in {first.name}."
            raise InputError(cause, "Export both from the same project and days.", file=exports.scores[0])
        if self.n_without_text:
            left_out = counted(self.n_without_text, "trace")
            logging.getLogger("requal").warning("%s: left out %s with no message text.", first.name, left_out)

    def _scores_of(self, spans: list[Span]) -> Iterator[AttachedScore]:
        for span in spans:
            for key in (span.id, str((span.metadata or {}).get(RESPONSE_ID))):
                yield from (score._replace(span=span.id) for score in self.by_span.pop(key, ()))


def _is_product(tree: SpanTree) -> bool:
    return any(tree.kinds[root.id] != "aside" for root in tree.roots)
