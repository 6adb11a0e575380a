"""Copies that each hold a run of small parts. A query opens every file of a table, and each write adds one."""

from collections.abc import Iterator
from pathlib import Path

from requal.hashing import digest
from requal.store.database import Database

RUN_OF_PARTS = 16
MAX_RUN_BYTES = 16_000_000


class MergedParts:
    """The copies are derived: the parts stay, and are read wherever a copy is missing."""

    def __init__(self, folder: Path, parts: list[Path]) -> None:
        self._folder = folder
        self._runs = [parts[start : start + RUN_OF_PARTS] for start in range(0, len(parts), RUN_OF_PARTS)]

    def files(self) -> list[Path]:
        """The fewest files that hold every row once, in order."""
        return [file for run, copy in self._copies() for file in ([copy] if copy and copy.exists() else run)]

    def write(self, db: Database) -> None:
        wanted = {copy: run for run, copy in self._copies() if copy}
        for copy, run in wanted.items():
            if not copy.exists():
                db.copy(copy, f"from {db.load('parts_to_merge', run)}", {})
        for stale in set(self._folder.glob("*.parquet")) - wanted.keys():
            stale.unlink()

    def _copies(self) -> Iterator[tuple[list[Path], Path | None]]:
        for run in self._runs:
            stats = {part.name: part.stat() for part in run}
            worth_it = len(run) == RUN_OF_PARTS and sum(stat.st_size for stat in stats.values()) <= MAX_RUN_BYTES
            key = digest({name: [stat.st_size, stat.st_mtime_ns] for name, stat in stats.items()})
            yield run, self._folder / f"{key}.parquet" if worth_it else None
