"""Files whose columns are known from a header: CSV, sheets and Parquet."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa

from requal.readers.cells import ROW, integer_array, text_array, text_column
from requal.readers.names import position, splits
from requal.readers.paths import pluck


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    parts: Callable[[Collection[int]], list[pa.Table]]
    """Reads the columns at these places. Each is named by its place, beside ROW."""
    title: str = ""
    hidden: Collection[str] = ()
    """Columns that can be read but are not listed."""

    def locate(self, name: str, file: Path) -> tuple[int, str] | None:
        """The place of a column, and the path to follow inside the JSON that its cells hold."""
        for head, below in splits(name):
            if (place := position(head, self.header, file)) is not None:
                return place, below
        return None

    def read(self, names: Collection[str], file: Path) -> dict[str, pa.ChunkedArray]:
        """ROW, and those of `names` that exist."""
        located = {name: position for name in names if (position := self.locate(name, file))}
        parts = self.parts({place for place, _ in located.values()})
        columns = {ROW: pa.chunked_array([part[ROW].combine_chunks() for part in parts], pa.int64())}
        for name, (place, below) in located.items():
            chunks = [chunk for part in parts for chunk in part[str(place)].chunks]
            if below:
                inner = [_inside(chunk, below, file) for chunk in chunks]
                if all(chunk is None for chunk in inner):
                    continue
                chunks = [
                    pa.nulls(len(outer), pa.string()) if chunk is None else chunk
                    for outer, chunk in zip(chunks, inner, strict=True)
                ]
            columns[name] = text_column(chunks)
        return columns

    def names(self) -> list[str]:
        return [name.strip() for name in self.header if name.strip() and name not in self.hidden]


def _inside(chunk: pa.Array, path: str, file: Path) -> pa.Array | None:
    values = pluck(chunk.to_pylist(), path, file)
    return None if values is None else text_array(values)


def tabulate(rows: Iterator[tuple[int, Sequence[object]]], places: Collection[int]) -> Iterator[pa.Table]:
    """Numbered rows as the parts of a grid."""
    picked = ((row, [cells[place] if place < len(cells) else None for place in places]) for row, cells in rows)
    while batch := list(islice(picked, 1000)):
        columns = {str(place): text_array(cells[at] for _, cells in batch) for at, place in enumerate(places)}
        yield pa.table({**columns, ROW: integer_array(row for row, _ in batch)})
