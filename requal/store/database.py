"""DuckDB, running the queries under sql/. Users' text reaches a query only as data or as a parameter.

Before a query runs, the relations that it reads are built in order, and built again if what they read has changed.
Two kinds cannot be built that way, and must be there already:

- a query that takes parameters: `build` it, or `load` the rows that it once wrote;
- an input, declared under sql/inputs/: `supply` it from Python, `load` it, or `fill` it from a query.

A statement costs milliseconds however few its rows, so one is not run again while its values and all that it reads
are as they were. No query may therefore read the clock, draw at random or open a file.
"""

import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import duckdb

from requal.files import atomic, write_failed
from requal.store.checksums import add_checksum
from requal.store.queries import Query, query, query_named

if TYPE_CHECKING:  # `gate` reads the ledger without Arrow, which takes as long to import as DuckDB.
    import pyarrow as pa

Rows: TypeAlias = "Iterable[Mapping[str, object]] | pa.Table"
MOST_ROWS_REMEMBERED = 200
SMALL_BYTES = 256_000
"""Up to this size, a query spends longer on opening files and on handing work to threads than on its rows.

So such Parquet files are read into memory, and the database keeps to one thread until it is given more.
"""
_ONE_THREAD = {"threads": 1, "async_threads": 0}
_PARQUET = "format parquet, use_tmp_file false, row_group_size_bytes '32MB'"
"""A row group is held whole as it is written, and read by one thread. Of long texts it could be gigabytes."""
_parsed: dict[str, duckdb.Statement] = {}
"""For all databases. Parsing is a tenth of a small query, and as values are never in the text, there are few texts."""


class Database:
    """An in-memory connection. `path` is always a file's under sql/, such as `measures/tally`."""

    def __init__(self) -> None:
        self._spill = tempfile.TemporaryDirectory(prefix="requal-")
        self.connection = duckdb.connect(
            config={"temp_directory": self._spill.name, "autoinstall_known_extensions": False, **_ONE_THREAD}
        )
        # Tables hold UTC without a zone, and DuckDB reads such times in this one when it compares them with now().
        self.connection.execute("set enable_progress_bar = false; set timezone = 'UTC'")
        self.connection.execute(query("macros").text)
        self._may_add_threads = True
        self._clock = count(1)
        self._changed_at: dict[str, int] = {}
        self._kinds: dict[str, str] = {}
        self._kept_current: dict[str, Query] = {}
        self._made_from: dict[str, bytes] = {}
        self._last_rows: dict[str, tuple[bytes, bytes]] = {}
        """By query: its fingerprint then, and its rows, pickled because callers change what they get."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        self._spill.cleanup()

    def keep_to_one_thread(self) -> None:
        self._may_add_threads = False
        self.connection.execute("set threads = 1")

    def statement(self, path: str) -> str:
        """The query's text, once all that it reads is in place."""
        self._prepare(query(path))
        return query(path).text

    def table(self, path: str, /, **params: object) -> "pa.Table":
        return self.connection.sql(self.statement(path), params=params or None).to_arrow_table()

    def arrays(self, path: str, /, **params: object) -> dict[str, Any]:
        return self._execute(self.statement(path), params).fetchnumpy()

    def rows(self, path: str, /, **params: object) -> list[dict[str, Any]]:
        asked = _fingerprint(params, self._prepare(query(path)))
        if (last := self._last_rows.get(path)) and last[0] == asked:
            return list(pickle.loads(last[1]))
        rows = _as_dicts(self._execute(query(path).text, params))
        if len(rows) <= MOST_ROWS_REMEMBERED:
            self._last_rows[path] = asked, pickle.dumps(rows)
        return rows

    def rows_in(self, file: Path) -> list[dict[str, Any]]:
        return _as_dicts(self._execute("from read_parquet(?)", [_literal(file)]))

    def first(self, path: str, /, **params: object) -> dict[str, Any]:
        """The first row, or an empty dict."""
        return next(iter(self.rows(path, **params)), {})

    def write_parquet(self, file: Path, path: str, /, **params: object) -> Path:
        return self.copy(file, self.statement(path), params)

    def copy(self, file: Path, statement: str, params: dict[str, object], *, with_checksum: bool = False) -> Path:
        with atomic(file) as draft:
            copy = f"copy (\n{statement}\n) to $destination ({_PARQUET})"
            try:
                self._execute(copy, params | {"destination": str(draft)})
            except duckdb.IOException as error:
                if draft.name not in str(error):
                    raise
                cause = str(error).rpartition(": ")[2].partition('"')[0]  # The message may come wrapped in JSON.
                raise write_failed(file, cause) from None
            if with_checksum:
                add_checksum(draft)
        return file

    def build(self, path: str, /, **params: object) -> str:
        """Make the query's relation now, and return its name. A table stays as it is until it is built again."""
        return self.fill(query(path).name, path, **params)

    def fill(self, name: str, path: str, /, **params: object) -> str:
        """Make an input from one of the queries that its file names."""
        source = query(path)
        if name != source.name and source.name not in query_named(name).fillers:
            raise ValueError(f"The file of {name} does not say that it is filled from {source.name}.")
        kind = "table" if params or source.is_table else "view"
        self._create(kind, name, source.text, params, self._prepare(source))
        if kind == "view":
            self._kept_current[name] = source
        return name

    def extend(self, name: str, path: str, /, **params: object) -> None:
        self._execute(f"insert into {name}\n{self.statement(path)}", params)
        self._changed_at[name] = next(self._clock)
        self._made_from.pop(name, None)

    def supply(self, name: str, rows: Rows, types: Mapping[str, str] | None = None) -> str:
        """Make a relation from Python's rows. Without `types`, its file under sql/inputs/ gives them."""
        import pyarrow as pa

        if isinstance(rows, pa.Table):
            if rows.nbytes > SMALL_BYTES:
                self._add_threads()
            with self._replacing("arrow", name):
                self.connection.register(name, rows)
            return name
        # They go as parameters, since Arrow would import pandas for them.
        rows, types = list(rows), types or query_named(name).columns
        cells = {column: [row.get(column) for row in rows] for column in types}
        # Each cell is slow to pass, and many columns are blank.
        given = {column: values for column, values in cells.items() if values.count(None) < len(rows)} or cells
        columns = ", ".join(
            f'unnest(?::{kind}[]) as "{column}"' if column in given else f'null::{kind} as "{column}"'
            for column, kind in types.items()
        )
        self._create("table", name, f"select {columns}", list(given.values()))
        return name

    def load(self, name: str, files: Sequence[Path]) -> str:
        """Make a relation from Parquet files."""
        paths = [_literal(file) for file in files]
        if sum(file.stat().st_size for file in files) > SMALL_BYTES:
            self._add_threads()
            with self._replacing("view", name):
                self.connection.read_parquet(paths, union_by_name=True).create_view(name)
        else:
            contents = [file.read_bytes() for file in files]
            self._create("table", name, "from read_parquet(?, union_by_name = true)", [paths], contents)
        return name

    def attach(self, name: str, statement: str, parts: str | None) -> None:
        """Define a fact table, from the relation that its `parts` were loaded as, if it has any."""
        kind = "table" if parts and self._kinds[parts] == "table" else "view"
        self._create(kind, name, statement, {}, parts and self._changed_at[parts])

    def drop(self, *names: str) -> None:
        """Free the memory that these relations hold."""
        for name in names:
            if (kind := self._kinds.pop(name, None)) == "arrow":
                self.connection.unregister(name)
            elif kind:
                self.connection.execute(f"drop {kind} {name}")
            self._changed_at.pop(name, None)
            self._kept_current.pop(name, None)
            self._made_from.pop(name, None)

    def _execute(self, statement: str, params: object) -> duckdb.DuckDBPyConnection:
        if statement not in _parsed:
            (_parsed[statement],) = self.connection.extract_statements(statement)
        return self.connection.execute(_parsed[statement], params)

    def _add_threads(self) -> None:
        if self._may_add_threads:
            self.connection.execute("; ".join(f"reset {setting}" for setting in _ONE_THREAD))
            self._may_add_threads = False

    def _prepare(self, source: Query) -> int:
        """Put all that the query reads in place. Returns when any of it last changed."""
        return max(map(self._bring_up_to_date, source.reads), default=0)

    def _bring_up_to_date(self, name: str) -> int:
        """Returns when the relation's rows last changed."""
        if name not in self._kinds:
            source = query_named(name)
            if source.is_input or source.parameters:
                raise RuntimeError(f"The relation {name} is read before it is made. See sql/{source.path}.sql.")
            self.build(source.path)
            self._kept_current[name] = source
        if name not in self._kept_current:
            return self._changed_at[name]
        source = self._kept_current[name]
        newest = self._prepare(source)
        if self._kinds[name] == "table" and newest > self._changed_at[name]:
            self.build(source.path)
            self._kept_current[name] = source
        return max(newest, self._changed_at[name])

    def _create(self, kind: str, name: str, statement: str, params: object, read: object = None) -> None:
        """`read` is whatever changes when the rows that the statement reads do."""
        made_from = _fingerprint(kind, statement, params, read)
        if self._made_from.get(name) != made_from:
            with self._replacing(kind, name):
                self._execute(f"create or replace {kind} {name} as\n{statement}", params)
            self._made_from[name] = made_from
        self._kept_current.pop(name, None)

    @contextmanager
    def _replacing(self, kind: str, name: str) -> Iterator[None]:
        if self._kinds.get(name, kind) != kind:
            self.drop(name)
        yield
        self._kept_current.pop(name, None)
        self._made_from.pop(name, None)
        self._kinds[name], self._changed_at[name] = kind, next(self._clock)


def _as_dicts(result: duckdb.DuckDBPyConnection) -> list[dict[str, Any]]:
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def _fingerprint(*values: object) -> bytes:
    """Unlike JSON or `==`, a pickle keeps values of different types apart."""
    return hashlib.sha256(pickle.dumps(values)).digest()


def _literal(path: Path) -> str:
    """DuckDB reads every path as a glob, and a project's folder may be named `eval [old]`."""
    return "".join(f"[{character}]" if character in "[*?" else character for character in str(path))
