"""Files of what a process has received and not yet committed to the call cache.

A commit waits for the disk, and a line appended to a file does not. So each reply is appended as it arrives,
which outlives a killed process, and many are committed at once.
"""

import json
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

Amount = tuple[int, int, float]
"""Calls, tokens and money."""
NOTHING: Amount = (0, 0, 0.0)


@dataclass
class Uncommitted:
    replies: dict[bytes, str] = field(default_factory=dict)
    """Each as JSON, by its call's key."""
    spending: dict[str, Amount] = field(default_factory=dict)
    """By day."""

    def spend(self, day: str, amount: Amount) -> None:
        calls, tokens, money = self.spending.get(day, NOTHING)
        self.spending[day] = (calls + amount[0], tokens + amount[1], money + amount[2])


class Backlog:
    """This process's own file. Its lock tells other processes that it is still in use."""

    def __init__(self, cache: Path) -> None:
        self.entries = Uncommitted()
        self._path = cache.with_name(f"{cache.name}.{uuid.uuid4().hex}.backlog")
        self._lock = _lock_of(self._path)
        self._lock.acquire()
        self._file = self._path.open("ab")

    def put(self, key: bytes, reply: str) -> None:
        self.entries.replies[key] = reply
        self._file.write(f"reply {key.hex()} {reply}\n".encode())
        self._file.flush()

    def spend(self, day: str, amount: Amount) -> None:
        """It reaches the file with the next reply."""
        self.entries.spend(day, amount)
        self._file.write(f"spent {day} [{amount[0]}, {amount[1]}, {amount[2]}]\n".encode())

    def close(self, *, committed: bool) -> None:
        with suppress(OSError):  # A write that failed has been reported already.
            self._file.close()
        if committed:
            self._path.unlink(missing_ok=True)
        _release(self._lock)


def abandoned(cache: Path) -> Iterator[Uncommitted]:
    """What killed processes left. Each file is removed when the next is asked for, so commit it before that."""
    for path in backlogs_of(cache):
        lock = _lock_of(path)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        try:
            yield read_backlog(path)
            path.unlink(missing_ok=True)
        finally:
            _release(lock)


def backlogs_of(cache: Path) -> list[Path]:
    return sorted(cache.parent.glob(f"{cache.name}.*.backlog"))


def read_backlog(path: Path) -> Uncommitted:
    entries = Uncommitted()
    with suppress(FileNotFoundError), path.open("rb") as file:
        for line in file:
            with suppress(ValueError):  # The last line may be half written.
                kind, name, text = line.decode().rstrip().split(" ", 2)
                value = json.loads(text)
                if kind == "reply":
                    entries.replies[bytes.fromhex(name)] = text
                elif kind == "spent":
                    entries.spend(name, value)
    return entries


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"), thread_local=False)


def _release(lock: FileLock) -> None:
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
