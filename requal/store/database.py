"""DuckDB, running the queries under sql/. Users' text reaches a query only as data or as a parameter."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa

from requal.files import atomic


@cache
def query_text(name: str) -> str:
    return files("requal.sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


class Database:
    """An in-memory connection. `query` is always a file's name under sql/, such as `measures/tally`."""

    def __init__(self) -> None:
        self._spill = tempfile.TemporaryDirectory(prefix="requal-")
        self.connection = duckdb.connect(
            config={"temp_directory": self._spill.name, "autoinstall_known_extensions": False}
        )
        self.connection.execute("set enable_progress_bar = false")
        self.connection.execute(query_text("macros"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        self._spill.cleanup()

    def table(self, query: str, **params: object) -> pa.Table:
        return self.connection.sql(query_text(query), params=params or None).to_arrow_table()

    def arrays(self, query: str, **params: object) -> dict[str, Any]:
        return self.connection.execute(query_text(query), params).fetchnumpy()

    def rows(self, query: str, **params: object) -> list[dict[str, Any]]:
        result = self.connection.execute(query_text(query), params)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def first(self, query: str, **params: object) -> dict[str, Any]:
        """The first row, or an empty dict."""
        return next(iter(self.rows(query, **params)), {})

    def define(self, name: str, query: str, **params: object) -> None:
        """Keep a query's rows as the table `name`."""
        self.connection.execute(f"create or replace table {name} as\n{query_text(query)}", params)

    def define_rows(self, name: str, types: Mapping[str, str], rows: Iterable[Mapping[str, object]]) -> None:
        """Keep Python's rows as the table `name`. They go as parameters, since Arrow would import pandas for them."""
        rows = list(rows)
        columns = ", ".join(f'unnest(?::{kind}[]) as "{column}"' for column, kind in types.items())
        values = [[row.get(column) for row in rows] for column in types]
        self.connection.execute(f"create or replace table {name} as select {columns}", values)

    def extend(self, name: str, query: str, **params: object) -> None:
        self.connection.execute(f"insert into {name}\n{query_text(query)}", params)

    def view(self, name: str, query: str) -> None:
        self.connection.execute(f"create or replace view {name} as\n{query_text(query)}")

    def register(self, name: str, table: pa.Table) -> None:
        self.connection.register(name, table)

    def read_parquet(self, name: str, paths: Sequence[Path]) -> None:
        self.connection.read_parquet([_literal(path) for path in paths], union_by_name=True).create_view(name)

    def write_parquet(self, path: Path, query: str, **params: object) -> Path:
        return self.copy(path, query_text(query), params)

    def copy(self, path: Path, statement: str, params: dict[str, object]) -> Path:
        with atomic(path) as draft:
            copy = f"copy (\n{statement}\n) to $destination (format parquet, use_tmp_file false)"
            self.connection.execute(copy, params | {"destination": str(draft)})
        return path


def _literal(path: Path) -> str:
    """DuckDB reads every path as a glob, and a project's folder may be named `eval [old]`."""
    return "".join(f"[{character}]" if character in "[*?" else character for character in str(path))
