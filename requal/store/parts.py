"""The files of a fact table, and whether they are all there and whole."""

import re
from collections.abc import Iterable
from pathlib import Path

from requal.errors import InputError
from requal.store.checksums import is_whole

_NAME = re.compile(r"part-\d{6,}\.parquet")
RESTORE = (
    'Restore it from a backup ("requal pull", with a remote), as its rows cannot be computed again. '
    'With no backup, move the store away and run "requal start-afresh".'
)


def part_path(folder: Path, number: int) -> Path:
    return folder / f"part-{number:06d}.parquet"


def list_parts(folder: Path) -> list[Path]:
    """A stray `part-000001 (1).parquet` is no part, or its rows would count twice."""
    return sorted(path for path in folder.glob("part-*.parquet") if _NAME.fullmatch(path.name))


def check_parts(folder: Path, written: int) -> None:
    """Refuse a table that lacks one of the `written` parts, has a gap, or has a part that was cut or changed."""
    for number in range(1, max(written, len(list_parts(folder))) + 1):
        path = part_path(folder, number)
        try:
            whole = is_whole(path)
        except FileNotFoundError:
            raise InputError("this part of the store is missing.", RESTORE, file=path) from None
        if not whole:
            raise _damaged(path)


def read_through(parts: Iterable[Path], fix: str = RESTORE) -> None:
    """Refuse the first file that is damaged within. It reads every byte, so it is slow on a large table."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    for path in parts:
        try:
            with pq.ParquetFile(path) as file:
                for batch in file.iter_batches():
                    batch.validate(full=True)
        except (pa.ArrowException, OSError, ValueError):
            raise _damaged(path, fix) from None


def _damaged(path: Path, fix: str = RESTORE) -> InputError:
    return InputError("this part of the store is damaged.", fix, file=path)
