"""A query's values as JSON and spreadsheets can hold them."""

import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import count

import duckdb
from pydantic import JsonValue

from requal.readers.cells import as_text

BATCH = 10_000


def plain_rows(result: duckdb.DuckDBPyConnection) -> Iterator[list[JsonValue]]:
    while batch := result.fetchmany(BATCH):
        yield from ([_plain(value) for value in row] for row in batch)


def column_names(result: duckdb.DuckDBPyConnection) -> list[str]:
    """A name that a join repeats gets a number."""
    names: list[str] = []
    for name, *_ in result.description:
        names.append(next(free for n in count() if (free := f"{name}_{n}" if n else name) not in names))
    return names


def flat(value: JsonValue) -> object:
    """A list or a map goes in one cell, as JSON."""
    return as_text(value) if isinstance(value, list | dict) else value


def _plain(value: object) -> JsonValue:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return as_text(value)
