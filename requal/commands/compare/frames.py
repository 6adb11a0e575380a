"""A DataFrame in place of a file. It is written as Parquet, so that it gets the same reading and the same checks."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pyarrow as pa

from requal.errors import InputError, quoted
from requal.readers.cells import text_array

if TYPE_CHECKING:
    import pandas as pd

Tabular: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"


@contextmanager
def as_file(table: Tabular, name: str = "DataFrame") -> Iterator[Path]:
    """The path of a table. Errors about a DataFrame call it `name`, and count its rows from 1."""
    if isinstance(table, str | os.PathLike):
        yield Path(table)
        return
    import pyarrow.parquet as pq

    with tempfile.TemporaryDirectory(prefix="requal-") as folder:
        path = Path(folder) / name
        pq.write_table(_as_arrow(table, name), path)
        try:
            yield path
        except InputError as error:
            if str(error.file) != str(path):
                raise
            raise InputError(error.cause, error.fix, file=name, row=error.row) from None


def _as_arrow(frame: "pd.DataFrame", name: str) -> pa.Table:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"a {type(frame).__name__} is not a table.", "Pass a path or a pandas DataFrame.")
    if frame.empty:
        raise InputError("there are no rows of data.", "Add at least one.", file=name)
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    columns: dict[str, pa.Array] = {}
    for title, column in (frame.reset_index(levels) if levels else frame).items():
        if str(title) in columns:
            raise InputError(f"2 columns are named {quoted(title)}.", "Rename all but one.", file=name)
        # A column of objects may mix True, 1 and "pass", which Arrow would refuse.
        mixed = column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype | pd.SparseDtype)
        values = column.astype(object).where(column.notna(), None) if mixed else column
        columns[str(title)] = text_array(values) if mixed else pa.array(values, from_pandas=True)
    return pa.table(columns)
