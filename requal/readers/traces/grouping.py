"""Bringing each trace's spans together, in memory that does not grow with the export.

An export may list spans in any order. They are set aside in a temporary file by batch of traces, and read back a batch
at a time.
"""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Self

from requal.readers.traces.spans import AttachedScore, Span

TRACES_A_BATCH = 1000
ENTRIES_IN_MEMORY = 20_000


class TraceGroups:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._waiting: defaultdict[int, list[tuple[int, bool, tuple[Any, ...]]]] = defaultdict(list)
        self._n_waiting = 0
        self._offsets: defaultdict[int, list[int]] = defaultdict(list)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, trace: str, entry: Span | AttachedScore) -> None:
        number = self._numbers.setdefault(trace, len(self._numbers))
        self._waiting[number // TRACES_A_BATCH].append((number, type(entry) is Span, tuple(entry)))
        self._n_waiting += 1
        if self._n_waiting >= ENTRIES_IN_MEMORY:
            for batch, entries in self._waiting.items():
                self._offsets[batch].append(self._file.tell())
                pickle.dump(entries, self._file, pickle.HIGHEST_PROTOCOL)
            self._waiting.clear()
            self._n_waiting = 0

    def __iter__(self) -> Iterator[tuple[int, list[Span], list[AttachedScore]]]:
        """Each trace's number, spans and scores. Traces are numbered from 0 as they first appeared."""
        for first in range(0, len(self), TRACES_A_BATCH):
            numbers = range(first, min(first + TRACES_A_BATCH, len(self)))
            groups: dict[int, tuple[list[Span], list[AttachedScore]]] = {number: ([], []) for number in numbers}
            for number, is_span, fields in self._batch(first // TRACES_A_BATCH):
                if is_span:
                    groups[number][0].append(Span._make(fields))
                else:
                    groups[number][1].append(AttachedScore._make(fields))
            for number, (spans, scores) in groups.items():
                yield number, spans, scores

    def _batch(self, batch: int) -> Iterator[tuple[int, bool, tuple[Any, ...]]]:
        for offset in self._offsets.pop(batch, ()):
            self._file.seek(offset)
            yield from pickle.load(self._file)
        yield from self._waiting.pop(batch, ())
