"""Copies that each hold a run of small parts. A query opens every file of a table, and each write adds one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from requal.hashing import digest
from requal.store.checkpoints import Checkpoints
from requal.store.database import Database

RUN_OF_PARTS = 16
MAX_RUN_BYTES = 16_000_000


class MergedParts:
    """The copies are derived: the parts stay, and are read wherever a copy is missing or damaged."""

    def __init__(self, copies: Checkpoints, parts: list[Path]) -> None:
        self._copies = copies
        self._runs = [parts[start : start + RUN_OF_PARTS] for start in range(0, len(parts), RUN_OF_PARTS)]

    def files(self) -> list[Path]:
        """The fewest files that hold every row once, in order."""
        copies = self._copies
        return [file for run, key in self._keys() for file in ([copies.path(key)] if key and copies.has(key) else run)]

    def write(self, db: Database) -> None:
        wanted = {key: run for run, key in self._keys() if key}
        for key, run in wanted.items():
            if not self._copies.has(key):
                self._copies.save(key, partial(db.copy, statement=f"from {db.load('parts_to_merge', run)}", params={}))
        self._copies.keep_only(wanted)

    def _keys(self) -> Iterator[tuple[list[Path], str | None]]:
        for run in self._runs:
            stats = {part.name: part.stat() for part in run}
            worth_it = len(run) == RUN_OF_PARTS and sum(stat.st_size for stat in stats.values()) <= MAX_RUN_BYTES
            key = digest({name: [stat.st_size, stat.st_mtime_ns] for name, stat in stats.items()})
            yield run, key if worth_it else None
