"""Files that hold a sequence of objects, whose fields may differ: JSON, JSONL and eval logs."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from requal.readers.cells import ROW, integer_array, is_blank, text_array
from requal.readers.paths import dotted_paths, pluck_from_objects

Record = dict[str, Any]
_BATCH = 200  # small enough that a batch is freed before the garbage collector has looked at it often


@dataclass(frozen=True)
class Records:
    numbered: Callable[[], Iterator[tuple[int, Record]]]
    item_columns: Mapping[str, str] = field(default_factory=dict)
    """For an eval log, the column of each field of an item."""

    def read(self, names: Collection[str], file: Path) -> dict[str, pa.ChunkedArray]:
        """ROW, and those of `names` that some record has."""
        chunks: dict[str, list[pa.Array]] = {name: [] for name in (ROW, *names)}
        seen = {ROW}
        numbered = (pair for pair in self.numbered() if not all(map(is_blank, pair[1].values())))
        while batch := list(islice(numbered, _BATCH)):
            rows, objects = zip(*batch, strict=True)
            keys: set[str] = set().union(*objects)
            chunks[ROW].append(integer_array(rows))
            for name in names:
                if (values := pluck_from_objects(objects, keys, name, file)) is None:
                    chunks[name].append(pa.nulls(len(batch), pa.string()))
                else:
                    chunks[name].append(text_array(values))
                    seen.add(name)
        return {name: _joined(chunks[name]) for name in seen if chunks[name]}

    def names(self) -> list[str]:
        """Those of the first 10,000 records."""
        found = (path for _, record in islice(self.numbered(), 10_000) for path in dotted_paths(record))
        return list(dict.fromkeys(found))


def _joined(chunks: list[pa.Array]) -> pa.ChunkedArray:
    """Fewer and longer chunks, which later work is faster on."""
    groups = (pa.chunked_array(chunks[start : start + 50]) for start in range(0, len(chunks), 50))
    return pa.chunked_array([pa.concat_arrays(group.chunks) for group in groups])
