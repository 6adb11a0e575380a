"""The exports of one source as a table of items, which any command can then read as it reads a CSV file."""

import logging
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import pyarrow as pa

from requal.errors import InputError
from requal.readers.cells import ROW
from requal.readers.grids import Grid
from requal.readers.traces.assembly import A_FILE, POSITION, assemble
from requal.readers.traces.exports import Export, is_empty, not_an_export, open_export
from requal.readers.traces.items import COLUMNS
from requal.readers.traces.scores import FEEDBACK, ORIGINS
from requal.wording import counted

TYPE_COLUMNS = ("type", "run_type", "span_kind", "span_type")
"""Each tool's name for the column that holds a span's kind. Any of them may be used with any tool."""
_BATCH = 1000


@dataclass(frozen=True)
class ExportSet:
    """Files that are read together, as one trace's spans and scores may be spread over several."""

    files: tuple[Path, ...] = field(compare=False)
    scores: tuple[Path, ...] = field(compare=False)
    version: str
    """Stands for the files as they are now."""
    encoding: str
    span_types: frozenset[str] | None
    """None if items are traces. Else the kinds of span that are items, in lower case, or none for all."""

    def grid(self, file: Path) -> Grid:
        """The items whose trace first appears in this file."""
        header, tables = _assembled(self)
        return Grid(header, partial(_picked, tables.get(file), header), hidden=(*TYPE_COLUMNS[1:], FEEDBACK))


def is_item_column(name: str) -> bool:
    """Whether a table of traces could have this column or dotted path."""
    head, dot, _ = name.casefold().partition(".")
    return head in (("metadata", "inputs", "outputs", *ORIGINS) if dot else (*COLUMNS, *TYPE_COLUMNS))


def _picked(table: pa.Table | None, header: Sequence[str], places: Collection[int]) -> list[pa.Table]:
    if table is None:
        return []
    names = {str(place): "type" if header[place] in TYPE_COLUMNS else header[place] for place in places}
    blank, present = pa.nulls(len(table), pa.string()), set(table.column_names)
    picked = {place: table[name] if name in present else blank for place, name in names.items()}
    whole = pa.table(picked | {ROW: pa.arange(1, len(table) + 1)})
    return [whole.slice(start, _BATCH) for start in range(0, len(whole), _BATCH)]


@lru_cache(maxsize=1)
def _assembled(exports: ExportSet) -> tuple[list[str], dict[Path, pa.Table]]:
    """The last table is kept, since its items, labels and verdicts are asked for one after another."""
    opened = []
    for path in dict.fromkeys((*exports.files, *exports.scores)):
        if export := open_export(path, exports.encoding):
            opened.append(export)
        elif not is_empty(path):
            raise not_an_export(path, exports.encoding, "traces" if path in exports.files else "scores")
    table, counts = assemble(opened, exports.span_types)
    _check(exports, opened, counts, has_items=bool(len(table)))
    ends = [bisect_left(table[POSITION], i * A_FILE, key=lambda cell: cell.as_py()) for i in range(len(opened) + 1)]
    tables = {export.path: table.slice(ends[i], ends[i + 1] - ends[i]) for i, export in enumerate(opened)}
    attached = [name for name in table.column_names if name not in (*COLUMNS, FEEDBACK, POSITION)]
    return [*COLUMNS, *attached, *TYPE_COLUMNS[1:], FEEDBACK], tables


def _check(exports: ExportSet, opened: Sequence[Export], counts: Counter[str], *, has_items: bool) -> None:
    first = exports.files[0]
    if not counts["traces"]:
        fix = "Name the export of traces, and give any scores with --scores or `scores`."
        raise InputError("it holds no spans or traces.", fix, file=first)
    if not has_items and exports.span_types:
        cause = f"no span of the type {' or '.join(sorted(exports.span_types))} has any text."
        raise InputError(cause, "Check the filter against the types in the export.", file=first)
    if not has_items:
        cause = f"none of its {counted(counts['traces'], 'trace')} holds the text of a message."
        advice = next((export.shape.text_advice for export in opened if export.shape.holds_spans), "")
        raise InputError(cause, advice, file=first)
    if not counts["scored"] and (unused := [export.path for export in opened if export.path in exports.scores]):
        cause = f"none of these scores is for a trace in {first.name}."
        raise InputError(cause, "Export both from the same project and days.", file=unused[0])
    if counts["without_text"]:
        left_out = counted(counts["without_text"], "trace")
        logging.getLogger("requal").warning("%s: left out %s with no message text.", first.name, left_out)
