"""The call cache: every raw reply, and each day's spending, in one SQLite file.

It uses a rollback journal, because SQLite's write-ahead log needs shared memory, which a network disk lacks.
"""

import asyncio
import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from requal.errors import InputError, Interrupted, RequalError
from requal.judges.calls.backlog import NOTHING, Amount, Backlog, Uncommitted, abandoned, backlogs_of, read_backlog
from requal.judges.calls.call import Reply

CACHE_NAME = "calls.sqlite"
CACHE_FORMAT = 1
COMMIT_REPLIES, COMMIT_SECONDS = 4000, 10
_WAIT_SECONDS = 60

_SCHEMA = (
    "create table if not exists replies (key blob primary key, reply text not null) without rowid",
    "create table if not exists spending (day text primary key, calls integer, tokens integer, money real)"
    " without rowid",
    f"pragma user_version = {CACHE_FORMAT}",
)
_SPEND = """
insert into spending values (?, ?, ?, ?) on conflict (day) do update
set calls = calls + excluded.calls, tokens = tokens + excluded.tokens, money = money + excluded.money
"""
_KEPT = ("text", "fault", "model", "input_tokens", "output_tokens", "latency_ms", "logprobs", "room", "retakes")
_FAULTS = (sqlite3.Error, OSError)


class CacheReader:
    """Looks replies up, and makes no file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._db = _connect(path) if path.exists() else None
            self._uncommitted = {
                k: text for file in backlogs_of(path) for k, text in read_backlog(file).replies.items()
            }

    def get(self, key: bytes) -> Reply | None:
        text = self._uncommitted.get(key)
        if text is None and self._db:
            try:
                (text,) = self._db.execute("select reply from replies where key = ?", (key,)).fetchone() or (None,)
            except sqlite3.Error as error:
                raise unusable(self._path, error) from None
        return Reply(**json.loads(text)) if text else None

    def close(self) -> None:
        if self._db:
            self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _FAULTS as error:
            raise unusable(self._path, error) from None


class Cache(CacheReader):
    """Each reply outlives a killed process from the moment that it is put. Processes may share the file."""

    _db: sqlite3.Connection

    def __init__(self, path: Path) -> None:
        self._path = path
        self._backlog: Backlog | None = None
        self._uncommitted = {}
        self._commit_by = 0.0
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            _leave_write_ahead_log(path)
            self._db = _connect(path)
            if _format_of(self._db) < CACHE_FORMAT:
                with self._transaction():
                    for statement in _SCHEMA:
                        self._db.execute(statement)
            for entries in abandoned(path):
                self._write(entries)

    def read_for_this_turn(self) -> None:
        """Let the look-ups of this turn of the event loop share one lock on the file, which costs more than they do."""
        if not self._db.in_transaction:
            self._db.execute("begin")
            asyncio.get_running_loop().call_soon(self._stop_reading)

    def put(self, key: bytes, reply: Reply) -> None:
        """It replaces any reply under that key."""
        text = json.dumps({name: value for name in _KEPT if (value := getattr(reply, name)) is not None})
        try:
            self._open_backlog().put(key, text)
        except OSError as error:
            raise unusable(self._path, error) from None
        if len(self._uncommitted) >= COMMIT_REPLIES or time.monotonic() >= self._commit_by:
            self.commit()

    def spend_later(self, day: str, amount: Amount) -> None:
        """For when no budget depends on it. Other processes see it after the next commit."""
        try:
            self._open_backlog().spend(day, amount)
        except OSError as error:
            raise unusable(self._path, error) from None

    @contextmanager
    def spending(self) -> Iterator[None]:
        """A transaction for `spent` and `spend`. It overwrites one small row, so it need not wait for the disk."""
        with self._transaction(synchronous="off"):
            yield

    def spend(self, day: str, amount: Amount) -> None:
        self._db.execute(_SPEND, (day, *amount))

    def spent(self, day: str) -> Amount:
        row = self._db.execute("select calls, tokens, money from spending where day = ?", (day,)).fetchone()
        return row or NOTHING

    def commit(self) -> None:
        backlog, self._backlog, self._uncommitted = self._backlog, None, {}
        if backlog is None:
            return
        committed = False
        try:
            self._write(backlog.entries)
            committed = True
        finally:
            with self._explained():
                backlog.close(committed=committed)

    def close(self) -> None:
        with closing(self._db):
            self.commit()

    def _stop_reading(self) -> None:
        with suppress(sqlite3.ProgrammingError):  # It may be closed by now.
            self._db.rollback()

    def _open_backlog(self) -> Backlog:
        if self._backlog is None:
            self._backlog = Backlog(self._path)
            self._uncommitted = self._backlog.entries.replies
            self._commit_by = time.monotonic() + COMMIT_SECONDS
        return self._backlog

    def _write(self, entries: Uncommitted) -> None:
        with self._transaction():
            self._db.executemany("insert or replace into replies values (?, ?)", sorted(entries.replies.items()))
            for day, amount in entries.spending.items():
                self.spend(day, amount)

    @contextmanager
    def _transaction(self, synchronous: str = "full") -> Iterator[None]:
        with self._explained():
            self._stop_reading()
            self._db.execute(f"pragma synchronous = {synchronous}")
            self._db.execute("begin immediate")
            with self._db:
                yield


def _leave_write_ahead_log(path: Path) -> None:
    """Earlier releases kept one. This folds it into the file, or waits for a time when no other process has it open."""
    with closing(sqlite3.connect(path, timeout=0)) as db, suppress(sqlite3.OperationalError):
        db.execute("pragma locking_mode = exclusive")  # The log is then read without shared memory.
        if _format_of(db) <= CACHE_FORMAT:
            db.execute("pragma journal_mode = delete")


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    if (written := _format_of(db)) > CACHE_FORMAT:
        db.close()
        cause = f"it has format {written}, and this requal reads up to {CACHE_FORMAT}."
        raise InputError(cause, "Upgrade requal.", file=path)
    return db


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("pragma user_version").fetchone()[0])


def unusable(path: Path, error: Exception) -> RequalError:
    if isinstance(error, sqlite3.OperationalError | OSError):
        return Interrupted("the call cache cannot be used.\nCheck the disk, then run again.", f"{path}: {error}.")
    fix = "Move it away. Stored judgments are kept, and other calls are made again."
    return InputError(f"the call cache is damaged: {error}.", fix, file=path)
