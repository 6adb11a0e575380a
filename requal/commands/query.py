"""`requal sql`: one read-only query over the views."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from requal.commands.views.catalogue import VIEWS
from requal.commands.views.sandbox import sandbox
from requal.errors import InputError
from requal.store.workspace import Folder
from requal.wording import printable

if TYPE_CHECKING:
    import pandas as pd

QueryParams = Sequence[object] | Mapping[str, object]
_READING = ("SELECT", "EXPLAIN", "MULTI")
"""A PIVOT is a MULTI. Whatever slips past this list only changes a copy."""
_WHICH = f"The views are {', '.join(VIEWS)}."


def query(
    sql: str, project: Folder = ".", *, params: QueryParams | None = None, acceptance: bool = False
) -> "pd.DataFrame":
    """Run one DuckDB query over the views. `params` fill its `?` or `$name`. `acceptance` includes that split."""
    with answered(sql, project, params=params, acceptance=acceptance) as rows:
        return rows.df()


@contextmanager
def answered(
    sql: str, project: Folder, *, params: QueryParams | None = None, acceptance: bool = False
) -> Iterator[duckdb.DuckDBPyConnection]:
    """The query's rows, which can be read until the block ends."""
    with _explained():
        statements = duckdb.extract_statements(sql)
    if len(statements) != 1 or statements[0].type.name not in _READING:
        raise InputError("give one query that only reads, such as a select.", _WHICH)
    named = VIEWS.keys() & set(re.findall(r"\w+", sql.lower()))
    with sandbox(project, named, acceptance=acceptance) as db, _explained():
        yield db.connection.execute(sql, params)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except duckdb.PermissionException:
        raise InputError("a query can read the views, but no file or address.", _WHICH) from None
    except duckdb.Error as error:
        fix = _WHICH if isinstance(error, duckdb.CatalogException) else '"describe VIEW" lists a view\'s columns.'
        raise InputError(f"the query cannot run: {printable(error)}", fix) from None
