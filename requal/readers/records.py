"""Files that hold a sequence of objects, whose fields may differ: JSON, JSONL and eval logs."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from requal.errors import InputError
from requal.readers.cells import ROW, integer_array, is_blank, text_array, text_column
from requal.readers.paths import dotted_paths, pluck_from_objects

JsonRecord = dict[str, Any]
Part = dict[str, pa.Array]
"""Some rows: ROW, and each wanted field that they have."""
_BATCH = 1000


@dataclass(frozen=True)
class Records:
    numbered: Callable[[], Iterator[tuple[int, JsonRecord]]]
    item_columns: Mapping[str, str] = field(default_factory=dict)
    """For an eval log, the column of each field of an item."""
    parts: Callable[[Collection[str]], Iterator[Part]] | None = None
    """A faster way to read these fields than going through `numbered`."""

    def read(self, names: Collection[str], file: Path) -> dict[str, pa.ChunkedArray]:
        """ROW, and those of `names` that some record has."""
        parts = list(self.parts(names) if self.parts else parts_of(self.numbered(), names, file))
        return {ROW: pa.chunked_array([part[ROW] for part in parts], pa.int64())} | {
            name: text_column([part[name] if name in part else pa.nulls(len(part[ROW]), pa.string()) for part in parts])
            for name in set().union(*parts) - {ROW}
        }

    def names(self) -> list[str]:
        """Those of the first 10,000 records."""
        paths = (path for _, record in islice(self.numbered(), 10_000) for path in dotted_paths(record))
        return list(dict.fromkeys(paths))


def parts_of(numbered: Iterator[tuple[int, JsonRecord]], names: Collection[str], file: Path) -> Iterator[Part]:
    filled = (pair for pair in numbered if not all(map(is_blank, pair[1].values())))
    while batch := list(islice(filled, _BATCH)):
        rows, objects = zip(*batch, strict=True)
        keys: set[str] = set().union(*objects)
        plucked = {name: pluck_from_objects(objects, keys, name, file) for name in names}
        yield {name: text_array(values) for name, values in plucked.items() if values} | {ROW: integer_array(rows)}


def not_an_object(path: Path, row: int) -> InputError:
    return InputError("this record is not a JSON object.", 'Write it as {"id": ..., ...}.', file=path, row=row)
