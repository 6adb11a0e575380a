"""The call cache travels as its new rows, since the SQLite file as a whole changes every night."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from requal.files import atomic
from requal.judges.calls.backlog import NOTHING, Amount
from requal.judges.calls.cache import CACHE_NAME, Cache, unusable
from requal.remote.pushes import Push

REPLIES_A_FILE = 50_000
_WAIT_SECONDS = 60

# A trigger notes each new reply, so whatever writes to the cache need not know of the remote.
_SCHEMA = (
    "create table unpushed (place integer primary key autoincrement, key blob not null)",
    "create index unpushed_keys on unpushed (key)",
    "create table pushes (id text primary key, taken_in integer not null, last_place integer) without rowid",
    "create table pushed_spending (day text primary key, calls integer, tokens integer, money real) without rowid",
    "create trigger note_unpushed after insert on replies begin insert into unpushed (key) values (new.key); end",
)
_ALL_UNPUSHED = "insert into unpushed (key) select key from replies"
_ADD = """
insert into {table} values (?, ?, ?, ?) on conflict (day) do update
set calls = calls + excluded.calls, tokens = tokens + excluded.tokens, money = money + excluded.money
"""
_TAKE_IN = """
insert or replace into replies select ?1, ?2 where not exists (select 1 from unpushed where key = ?1 and place <= ?3)
"""
_ALREADY_THERE = """
delete from unpushed where key = ?1 and exists (select 1 from replies where key = ?1 and reply = ?2)
"""


@contextmanager
def shared_calls(store_root: Path) -> Iterator["SharedCalls"]:
    path = store_root / CACHE_NAME
    Cache(path).close()  # It makes the file, and commits what a killed process had received.
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            yield SharedCalls(db)
    except sqlite3.Error as error:
        raise unusable(path, error) from None


class SharedCalls:
    """What has been pushed and pulled is noted in the cache itself, so a cache that is deleted is pulled again."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        with self._transaction():
            if not db.execute("select 1 from sqlite_master where name = 'unpushed'").fetchone():
                for statement in (*_SCHEMA, _ALL_UNPUSHED):
                    db.execute(statement)

    def taken_in(self) -> set[str]:
        return {name for (name,) in self._db.execute("select id from pushes where taken_in")}

    def lacking(self, pushes: list[Push]) -> list[Push]:
        """Those still to take in. If the cache knows of a push that is not among them, all of it is to push again."""
        taken = self.taken_in()
        if taken - {push.id for push in pushes}:
            taken = set()
            with self._transaction():
                for statement in ("delete from pushes", "delete from pushed_spending", _ALL_UNPUSHED):
                    self._db.execute(statement)
        return [push for push in pushes if push.id not in taken]

    def take_in(self, push: Push, files: Iterable[Path] = ()) -> int:
        """Note a push as part of the cache, with its replies if it is another machine's. Returns how many those are."""
        db, count = self._db, 0
        with self._transaction():
            noted = db.execute("select taken_in, last_place from pushes where id = ?", (push.id,)).fetchone()
            if noted and noted[0]:
                return 0
            if noted:
                db.execute("delete from unpushed where place <= ?", (noted[1],))
            else:
                count = sum(map(self._add_replies, files))
            for table in ("pushed_spending",) if noted else ("pushed_spending", "spending"):
                db.executemany(_ADD.format(table=table), [(day, *amount) for day, amount in push.spending.items()])
            db.execute("insert or replace into pushes values (?, true, null)", (push.id,))
        return count

    def offer(self, push_id: str, folder: Path) -> tuple[list[Path], int, dict[str, Amount]]:
        """The unpushed replies as files in `folder`, their number, and the unpushed spending.

        The push's id is noted first, so that the cache knows it for its own after a kill.
        """
        db, files, count = self._db, list[Path](), 0
        with self._transaction():
            last_place = self._last_place()
            rows = db.execute("select key, reply from replies where key in (select key from unpushed) order by key")
            while batch := rows.fetchmany(REPLIES_A_FILE):
                files.append(_write_replies(folder / f"replies-{len(files)}.parquet", batch))
                count += len(batch)
            spending = self._unpushed_spending()
            if files or spending:
                db.execute("insert into pushes values (?, false, ?)", (push_id, last_place))
        return files, count, spending

    def _unpushed_spending(self) -> dict[str, Amount]:
        pushed = {day: amount for day, *amount in self._db.execute("select * from pushed_spending")}
        unpushed = {}
        for day, calls, tokens, money in self._db.execute("select * from spending"):
            before = pushed.get(day, NOTHING)
            unpushed[day] = (calls - before[0], tokens - before[1], round(money - before[2], 8))
        return {day: amount for day, amount in unpushed.items() if any(amount)}

    def _add_replies(self, file: Path) -> int:
        """A reply that this machine has yet to push stays, as it will be the later one everywhere."""
        import pyarrow.parquet as pq

        table, last_place = pq.ParquetFile(file).read(), self._last_place()
        rows = list(zip(table["key"].to_pylist(), table["reply"].to_pylist(), strict=True))
        if last_place:
            self._db.executemany(_ALREADY_THERE, rows)
        self._db.executemany(_TAKE_IN, ((*row, last_place) for row in rows))
        self._db.execute("delete from unpushed where place > ?", (last_place,))
        return len(rows)

    def _last_place(self) -> int:
        return int(self._db.execute("select coalesce(max(place), 0) from unpushed").fetchone()[0])

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("begin immediate")
        with self._db:
            yield


def _write_replies(path: Path, rows: list[tuple[bytes, str]]) -> Path:
    import pyarrow as pa
    import pyarrow.parquet as pq

    keys, replies = zip(*rows, strict=True)
    with atomic(path) as draft:
        pq.write_table(pa.table({"key": keys, "reply": replies}), draft, compression="zstd")
    return path
