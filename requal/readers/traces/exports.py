"""Telling whose export a file is, and reading the spans and scores in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from requal.errors import InputError
from requal.readers.cells import ROW
from requal.readers.delimited import open_delimited
from requal.readers.formats import is_archive, is_json, is_parquet
from requal.readers.gzip_files import LINE_SUFFIXES, format_suffix, stamp, unpacked
from requal.readers.json_files import is_one_record_a_line
from requal.readers.json_lines import numbered_lines
from requal.readers.json_stream import streamed
from requal.readers.records import JsonRecord, not_an_object
from requal.readers.text_files import open_text
from requal.readers.traces import langfuse, langsmith, mlflow, otlp, phoenix
from requal.readers.traces.spans import AttachedScore, Shape, Span

TOOLS = "OpenTelemetry, OpenInference or Phoenix, Langfuse, LangSmith or MLflow"
_SHAPES = sorted(
    (shape for tool in (otlp, phoenix, langsmith, mlflow, langfuse) for shape in tool.SHAPES),
    key=lambda shape: not shape.holds_spans,
)
_PAGES = ("data", "runs", "traces", "spans", "observations", "scores", "items", "feedback", "annotations")
"""The keys under which an API's reply lists its records."""
_LISTS = (*_PAGES, "resourceSpans", "scopeSpans", "resourceLogs", "scopeLogs", "logRecords")
_SIGNS = re.compile(
    r"resource(?:Spans|Logs)|trace(?:_id|Id)|span_id|r(?:un_type|un_id|equest_id)|dataType|bookmarked|htmlPath"
)
_HEAD = 1 << 20
_A_ROW = 1 << 14
_PARQUET_SHRINKS = 8


@dataclass(frozen=True)
class Export:
    path: Path
    encoding: str
    shape: Shape
    """That of its first record."""
    keys: frozenset[str]
    """The fields of its first record."""

    size: int
    """About how many bytes of text it holds."""

    def entries(self, start: int, share: tuple[int, int]) -> Iterator[tuple[int, Span | AttachedScore]]:
        """Each with a position, rising from `start`. The shares (0, 2) and (1, 2) are the file's two halves."""
        shape, last_row, position = self.shape, 0, start
        for row, record in _records(self.path, self.encoding, share):
            if row != last_row:
                last_row, position = row, start + row * _A_ROW
            if not shape.fits(record):
                if (other := _shape_of(record)) is None:
                    cause = f"this record is no span, trace or score of {self.shape.tool}, unlike the first."
                    raise InputError(cause, "Remove it, or export the file again.", file=self.path, row=row)
                shape = other
            try:
                for entry in shape.read(record):
                    yield position, entry
                    position += position % _A_ROW < _A_ROW - 1
            except (AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
                cause = f"this record is not as {shape.tool} writes them ({type(error).__name__}: {error})."
                raise InputError(cause, "Export the file again.", file=self.path, row=row) from None


def open_export(path: Path, encoding: str) -> Export | None:
    """None for any other file. That costs little, as only the start of the file is read."""
    unpacked(path)
    return _open_export(path, encoding, stamp(path))


@lru_cache(maxsize=4096)
def _open_export(path: Path, encoding: str, _stamp: tuple[int, ...]) -> Export | None:
    try:
        record = _first_record(path, encoding)
    except InputError:  # the reader of ordinary files may know better, or else say what is wrong
        return None
    shape = record and _shape_of(record)
    if not (record and shape):
        return None
    size = unpacked(path).stat().st_size * (_PARQUET_SHRINKS if is_parquet(path) else 1)
    return Export(path, encoding, shape, frozenset(record), size)


def not_an_export(path: Path, encoding: str, what: str) -> InputError:
    """For a file that had to be one. A damaged file raises its own error."""
    _first_record(path, encoding)
    cause = f"this is no export of {what} from {TOOLS}."
    return InputError(cause, "Export them again, in one of the ways that docs/traces.md lists.", file=path)


def is_empty(path: Path) -> bool:
    """As the export of an hour without traffic is."""
    with unpacked(path).open("rb") as file:
        start = file.read(1000)
    return len(start) < 1000 and bool(re.fullmatch(rb'\s*(\[\s*\]|\{\s*"\w+":\s*\[\s*\][^\[]*\})?\s*', start))


def _shape_of(record: JsonRecord) -> Shape | None:
    return next((shape for shape in _SHAPES if shape.fits(record)), None)


def _first_record(path: Path, encoding: str) -> JsonRecord | None:
    if is_archive(path) or format_suffix(path) in (".eval", ".zip"):
        return None
    if not is_parquet(path):
        with open_text(path, encoding) as file:
            head = file.read(_HEAD)
        if not _SIGNS.search(head if is_json(path) else head[:10_000]):
            return None
        if not is_json(path):
            return dict.fromkeys(open_delimited(path, encoding).names())
    return next((record for _, record in _records(path, encoding)), None)


def _records(path: Path, encoding: str, share: tuple[int, int] = (0, 1)) -> Iterator[tuple[int, JsonRecord]]:
    values: Iterator[tuple[int, Any]]
    if is_parquet(path):
        from requal.readers.parquet import parquet_records

        values = parquet_records(path)
    elif not is_json(path):
        values = _delimited_records(path, encoding)
    elif format_suffix(path) in LINE_SUFFIXES and is_one_record_a_line(path, encoding):
        return _unpaged(numbered_lines(path, encoding, share), path)
    else:
        values = enumerate(streamed(path, encoding, _LISTS), 1)
    return _unpaged(islice(values, share[0], None, share[1]), path)


def _delimited_records(path: Path, encoding: str) -> Iterator[tuple[int, JsonRecord]]:
    grid = open_delimited(path, encoding)
    places = range(len(grid.header))
    parts = grid.parts(places)[::-1]
    while parts:
        for cells in parts.pop().to_pylist():
            yield cells[ROW], {grid.header[place].strip(): cells[str(place)] for place in places}


def _unpaged(values: Iterable[tuple[int, Any]], path: Path) -> Iterator[tuple[int, JsonRecord]]:
    for row, value in values:
        may_be_page = type(value) is dict and "id" not in value and not value.keys().isdisjoint(_PAGES)
        keys = (key for key in _PAGES if type(value.get(key)) is list) if may_be_page else None
        key = keys and next(keys, None)
        for record in value[key] if key and not _shape_of(value) else (value,):
            if record and type(record) is not dict:
                raise not_an_object(path, row)
            if record:
                yield row, record
