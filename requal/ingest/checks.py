"""Checks on a column of a user's file that name the first row at fault."""

from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.readers.tables import ROW


def refuse_first(table: pa.Table, at_fault: pa.Array, name: str, file: Path, cause: str, fix: str) -> None:
    """`cause` may hold `{value}`, for the cell of column `name`."""
    position = pc.index(at_fault, True).as_py()
    if position >= 0:
        value = quoted(table[name][position].as_py() or "")
        raise InputError(cause.replace("{value}", value), fix, file=file, row=table[ROW][position].as_py())


def require_filled(table: pa.Table, name: str, file: Path, column: str) -> None:
    cause = f"column {quoted(column)} is blank."
    refuse_first(table, table[name].is_null(), name, file, cause, "Fill it in, or delete the row.")


def read_orders(table: pa.Table, name: str, file: Path, column: str) -> pa.Array:
    require_filled(table, name, file, column)
    orders = pc.utf8_upper(table[name])
    cause = f"{{value}} in column {quoted(column)} is not an order."
    unknown = pc.invert(pc.is_in(orders, pa.array(["AB", "BA"])))
    refuse_first(table, unknown, name, file, cause, "Write AB where answer A was shown first, else BA.")
    return orders
