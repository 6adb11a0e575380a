"""Any supported file as a table of text."""

import glob
import re
from collections.abc import Collection, Mapping
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.readers.cells import ROW
from requal.readers.formats import open_file
from requal.readers.grids import Grid
from requal.readers.limits import CELL_CHARACTERS
from requal.readers.names import no_column
from requal.readers.records import Records
from requal.readers.selection import Selection

__all__ = ["ROW", "column_names", "expand", "read_table"]

EVERYTHING = Selection()


def read_table(
    path: Path,
    columns: Mapping[str, str],
    *,
    optional: Collection[str] = (),
    encoding: str = "utf-8",
    selection: Selection = EVERYTHING,
) -> pa.Table:
    """`columns` maps each name in the result to the file's column or dotted path.

    Every column is trimmed text, null where blank. ROW is added: the row as a spreadsheet numbers it, the line of a
    JSONL file, or else the record's position from 1. A name in `optional` is all null if the file lacks its column.
    """
    names = list(dict.fromkeys([*columns.values(), *selection.where]))
    required = [theirs for ours, theirs in columns.items() if ours not in optional]
    selection = selection.settled(path, encoding, required)
    required += selection.where
    source = _opened(path, encoding, names, selection)
    for name in required:
        if isinstance(source, Grid) and not source.locate(name, path):
            raise no_column(name, source.names(), path)
    cells = source.read(names, path)
    if not len(cells[ROW]) and selection.items == "rows":
        raise InputError("there are no rows of data.", "Add at least one.", file=path)
    for name in required:
        if name not in cells and len(cells[ROW]):
            raise no_column(name, source.names(), path)
    for name in cells.keys() - {ROW}:
        _check_length(cells[name], cells[ROW], name, path)
    if isinstance(source, Grid) and selection.items == "rows":
        _check_no_totals(source, cells, path)
    absent = pa.nulls(len(cells[ROW]), pa.string())
    table = pa.table({**{ours: cells.get(theirs, absent) for ours, theirs in columns.items()}, ROW: cells[ROW]})
    return table.filter(selection.matches(cells, path)) if selection.where and len(table) else table


def _opened(path: Path, encoding: str, names: Collection[str], selection: Selection) -> Grid | Records:
    exports = selection.exports(path, encoding)
    return exports.grid(path) if exports else open_file(path, encoding, names)


def _check_length(column: pa.ChunkedArray, rows: pa.ChunkedArray, name: str, path: Path) -> None:
    if (pc.max(pc.binary_length(column)).as_py() or 0) <= CELL_CHARACTERS:
        return
    for length, row in zip(pc.utf8_length(column).to_pylist(), rows.to_pylist(), strict=True):
        if (length or 0) > CELL_CHARACTERS:
            raise InputError(
                f"{quoted(name)} has over {CELL_CHARACTERS:,} characters.", "Shorten it.", file=path, row=row
            )


def _check_no_totals(grid: Grid, cells: dict[str, pa.ChunkedArray], path: Path) -> None:
    """A spreadsheet's last row may be "Total" and some sums, which would otherwise count as an item."""
    last = {name: column[-1].as_py() or "" for name, column in cells.items() if name != ROW}
    words = [name for name, cell in last.items() if any(map(str.isalpha, cell))]
    if len(words) == 1 and re.fullmatch("(grand )?totals?:?", last[words[0]], re.IGNORECASE):
        is_first_column = grid.locate(words[0], path) == (0, "")
        if is_first_column and cells[words[0]].to_pylist().count(last[words[0]]) == 1:
            raise InputError("this is a row of totals.", "Remove it.", file=path, row=cells[ROW][-1].as_py())


def column_names(path: Path, *, encoding: str = "utf-8", selection: Selection = EVERYTHING) -> list[str]:
    """In the file's order. A nested field is listed whole, and then by the dotted path of each field inside it."""
    return _opened(path, encoding, (), selection.settled(path, encoding, ())).names()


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
