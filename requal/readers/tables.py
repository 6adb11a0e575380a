"""Any supported file as a table of text."""

import glob
from collections.abc import Collection, Mapping
from pathlib import Path

import pyarrow as pa

from requal.errors import InputError
from requal.readers import delimited
from requal.readers.cells import ROW
from requal.readers.names import Wanted

__all__ = ["ROW", "column_names", "expand", "read_table"]


def read_table(
    path: Path, columns: Mapping[str, str], *, optional: Collection[str] = (), encoding: str = "utf-8"
) -> pa.Table:
    """`columns` maps each name in the result to the file's column or dotted path."""
    required = {theirs for ours, theirs in columns.items() if ours not in optional}
    try:
        parts = delimited.read(path, Wanted(list(dict.fromkeys(columns.values())), required), encoding)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", "Check the path.", file=path) from None
    if not sum(map(len, parts)):
        raise InputError("there are no rows of data.", "Add at least one row below the header.", file=path)
    found = pa.concat_tables(parts)
    absent = pa.nulls(len(found), pa.string())
    read = {ours: found[theirs] if theirs in found.column_names else absent for ours, theirs in columns.items()}
    return pa.table({**read, ROW: found[ROW]})


def column_names(path: Path, *, encoding: str = "utf-8") -> list[str]:
    return delimited.names(path, encoding)


def expand(pattern: Path) -> list[Path]:
    """The file of that name, or the files that match it as a glob, sorted."""
    if pattern.is_file():
        return [pattern]
    if pattern.is_dir():
        raise InputError("this is a folder.", "Name a file in it, or several with a glob such as *.csv.", file=pattern)
    # A folder on the way may have brackets in its name, so only the part that does not exist is a glob.
    root = next(folder for folder in pattern.parents if folder.is_dir())
    matches = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    files = [root / match for match in matches]
    files = [file for file in files if file.is_file() and not file.name.startswith("~$")]  # Excel's lock files
    if not files:
        raise InputError("there is no such file.", "Check the path.", file=pattern)
    return sorted(files)
