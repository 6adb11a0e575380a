"""The call cache: every raw reply, and each day's spending, in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from requal.errors import InputError, Interrupted, RequalError
from requal.judges.calls.call import Reply

CACHE_NAME = "calls.sqlite"
CACHE_FORMAT = 1
_WAIT_SECONDS = 60

_SCHEMA = f"""
create table if not exists replies (key blob primary key, reply text not null) without rowid;
create table if not exists spending (day text primary key, calls integer, tokens integer, money real) without rowid;
pragma user_version = {CACHE_FORMAT};
"""
_SPEND = """
insert into spending values (?, ?, ?, ?) on conflict (day) do update
set calls = calls + excluded.calls, tokens = tokens + excluded.tokens, money = money + excluded.money
"""
_KEPT = ("text", "fault", "model", "input_tokens", "output_tokens", "latency_ms", "logprobs")

Amount = tuple[int, int, float]
"""Calls, tokens and money."""


class Cache:
    """Each write is committed at once, so it outlives a killed process. Processes may share the file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite does not wait for its own lock while it switches to WAL.
            with FileLock(path.with_name(f".{path.name}.lock")):
                self._db = _connect(path)
                self._db.executescript("pragma journal_mode = wal; pragma synchronous = normal;" + _SCHEMA)
        except (sqlite3.Error, OSError) as error:
            raise _unusable(path, error) from None

    def get(self, key: bytes) -> Reply | None:
        try:
            row = self._db.execute("select reply from replies where key = ?", (key,)).fetchone()
        except sqlite3.Error as error:
            raise _unusable(self._path, error) from None
        return Reply(**json.loads(row[0])) if row else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self._db.execute("begin immediate")
            with self._db:
                yield
        except sqlite3.Error as error:
            raise _unusable(self._path, error) from None

    def put(self, key: bytes, reply: Reply) -> None:
        kept = {name: value for name in _KEPT if (value := getattr(reply, name)) is not None}
        self._db.execute("insert or ignore into replies values (?, ?)", (key, json.dumps(kept)))

    def spend(self, day: str, amount: Amount) -> None:
        self._db.execute(_SPEND, (day, *amount))

    def spent(self, day: str) -> Amount:
        row = self._db.execute("select calls, tokens, money from spending where day = ?", (day,)).fetchone()
        return row or (0, 0, 0.0)

    def close(self) -> None:
        self._db.close()


class CacheReader:
    """Tells which calls are cached, and makes no file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db = _connect(path) if path.exists() else None

    def __contains__(self, key: bytes) -> bool:
        try:
            return bool(self._db and self._db.execute("select 1 from replies where key = ?", (key,)).fetchone())
        except sqlite3.Error as error:
            raise _unusable(self._path, error) from None

    def close(self) -> None:
        if self._db:
            self._db.close()


def _connect(path: Path) -> sqlite3.Connection:
    try:
        db = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
        found = db.execute("pragma user_version").fetchone()[0]
    except sqlite3.Error as error:
        raise _unusable(path, error) from None
    if found > CACHE_FORMAT:
        db.close()
        cause = f"it has format {found}, and this requal reads up to {CACHE_FORMAT}."
        raise InputError(cause, "Upgrade requal.", file=path)
    return db


def _unusable(path: Path, error: Exception) -> RequalError:
    if isinstance(error, sqlite3.OperationalError | OSError):
        return Interrupted(f"the call cache {path} cannot be used: {error}.\nCheck the disk, then run again.")
    fix = "Move it away. Stored judgments are kept, and other calls are made again."
    return InputError(f"the call cache is damaged: {error}.", fix, file=path)
