"""Which rows of a file are wanted, and for an export of traces, what a row is."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pyarrow as pa

import requal.compute as pc
from requal.errors import InputError, quoted, suggest
from requal.hashing import digest
from requal.readers.cells import text_array
from requal.readers.gzip_files import stamp
from requal.readers.names import loose, splits

if TYPE_CHECKING:  # The readers of traces are imported on first use, as formats.py imports the others.
    from requal.readers.traces.exports import Export
    from requal.readers.traces.table import ExportSet

ItemUnit = Literal["traces", "spans", "rows"]
Where = Mapping[str, Sequence[str]]
"""For each column, the values to keep. An empty text stands for a blank cell."""


@dataclass(frozen=True)
class Selection:
    items: ItemUnit | None = None
    """None leaves it to `settled`."""
    where: Where = field(default_factory=dict)
    scores: tuple[Path, ...] = ()
    """Files of scores to attach to traces."""
    files: tuple[Path, ...] = ()
    """All the files that a glob matched, when the one being read is among them."""

    def settled(self, path: Path, encoding: str, names: Collection[str]) -> "Selection":
        """With `items` decided. An export is read row by row only if its own rows have all the columns in `names`."""
        if self.items:
            return self
        export = self.export(path, encoding)
        if not self.scores and (export is None or (names and has_columns(export, [*names, *self.where]))):
            return replace(self, items="rows")
        return self.as_traces()

    def as_traces(self) -> "Selection":
        """A filter on the kind of span asks for spans."""
        return replace(self, items="spans" if self._types() else "traces")

    def export(self, path: Path, encoding: str) -> "Export | None":
        """The first of the files that holds spans, unless one before it is an ordinary table."""
        from requal.readers.traces.exports import is_empty, open_export

        for file in self.files or (path,):
            export = open_export(file, encoding)
            if export.shape.holds_spans if export else not is_empty(file):
                return export
        return None

    def exports(self, path: Path, encoding: str) -> "ExportSet | None":
        """None if the file is read row by row."""
        if self.items == "rows":
            if self.scores:
                raise InputError("scores can only be attached to traces or spans.", 'Remove "items: rows".', file=path)
            return None
        from requal.readers.traces.table import ExportSet

        version = self._version if self.files else self._version + digest(str(path), stamp(path))
        types = self._types() if self.items == "spans" else None
        return ExportSet(self.files or (path,), self.scores, version, encoding, types)

    def fits_traces(self, names: Collection[str]) -> bool:
        from requal.readers.traces.table import is_item_column

        return all(map(is_item_column, [*names, *self.where]))

    def matches(self, columns: Mapping[str, pa.ChunkedArray], path: Path) -> pa.ChunkedArray:
        """Which rows to keep. Letter case is ignored. One file of several may have none."""
        masks = {
            name: pc.is_in(pc.utf8_lower(columns[name]), pc.utf8_lower(text_array(values)).cast(columns[name].type))
            for name, values in self.where.items()
        }
        kept = reduce(pc.and_, masks.values())
        if len(self.files) > 1 or pc.any(kept).as_py():
            return kept
        name = next((name for name, mask in masks.items() if not pc.any(mask).as_py()), None)
        if name is None:
            raise InputError("no row meets all the conditions of the filter.", "Remove one of them.", file=path)
        wanted = self.where[name]
        present = columns[name][:10_000].drop_null().unique().to_pylist()
        cause = f"no row has {' or '.join(map(quoted, wanted))} in column {quoted(name)}."
        raise InputError(cause, suggest(wanted[0], [value[:100] for value in present]), file=path)

    @cached_property
    def _version(self) -> str:
        return digest(*([(str(file), stamp(file)) for file in files] for files in (self.files, self.scores)))

    def _types(self) -> frozenset[str]:
        from requal.readers.traces.table import TYPE_COLUMNS

        kept = (values for name, values in self.where.items() if loose(name) in TYPE_COLUMNS)
        return frozenset(value.strip().casefold() for value in next(kept, ()))


def has_columns(export: "Export", names: Collection[str]) -> bool:
    """Whether the export's own rows have these columns, or the fields that these dotted paths start at."""
    keys = set(map(loose, export.keys))
    return all(any(loose(head) in keys for head, _ in splits(name)) for name in names)
