"""Bringing each trace's spans together, in memory that does not grow with the export.

An export may list spans in any order. They are set aside in files, in buckets by a hash of their trace, and read back a
bucket at a time. Several processes can do either half at once.
"""

import pickle
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from requal.readers.traces.spans import AttachedScore, Span

ENTRIES_IN_MEMORY = 20_000
NO_TRACE = -1
"""The bucket of the scores that name only a span."""

Offsets = dict[int, list[int]]
"""Where each bucket's pieces start in a file."""
_Stored = tuple[int, bool, tuple[Any, ...]]


def set_aside(entries: Iterable[tuple[int, Span | AttachedScore]], n_buckets: int, path: Path) -> Offsets:
    """Each entry comes with its position in the export."""
    offsets: Offsets = defaultdict(list)
    waiting: defaultdict[int, list[_Stored]] = defaultdict(list)
    with path.open("wb") as file:

        def write() -> None:
            for bucket, stored in waiting.items():
                offsets[bucket].append(file.tell())
                pickle.dump(stored, file, pickle.HIGHEST_PROTOCOL)
            waiting.clear()

        for count, (position, entry) in enumerate(entries, 1):
            trace = entry[0]
            bucket = zlib.crc32(str(trace).encode(errors="replace")) % n_buckets if trace else NO_TRACE
            waiting[bucket].append((position, type(entry) is Span, entry[:]))
            if not count % ENTRIES_IN_MEMORY:
                write()
        write()
    return offsets


def traces_in(bucket: int, files: Mapping[Path, Offsets]) -> Iterator[tuple[int, list[Span], list[AttachedScore]]]:
    """Each trace's first position, spans and scores."""
    traces: dict[str, tuple[list[int], list[Span], list[AttachedScore]]] = defaultdict(lambda: ([], [], []))
    for position, is_span, fields in sorted(_stored(bucket, files), key=lambda stored: stored[0]):
        positions, spans, scores = traces[fields[0]]
        if is_span:
            positions.append(position)
            spans.append(tuple.__new__(Span, fields))
        else:
            scores.append(tuple.__new__(AttachedScore, fields))
    return ((positions[0], spans, scores) for positions, spans, scores in traces.values() if spans)


def scores_by_span(files: Mapping[Path, Offsets]) -> Mapping[str, Sequence[tuple[Any, ...]]]:
    """The fields of each score that names no trace, in the export's order."""
    by_span = defaultdict(list)
    for _, _, fields in sorted(_stored(NO_TRACE, files), key=lambda stored: stored[0]):
        by_span[fields[1]].append(fields)
    return by_span


def _stored(bucket: int, files: Mapping[Path, Offsets]) -> Iterator[_Stored]:
    for path, offsets in files.items():
        with path.open("rb") as file:
            for offset in offsets.get(bucket, ()):
                file.seek(offset)
                yield from pickle.load(file)
