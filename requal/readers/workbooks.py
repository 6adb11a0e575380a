"""Spreadsheets: xlsx, and the older xls and ods."""

import re
from collections.abc import Collection, Sequence
from functools import partial, reduce
from pathlib import Path
from zipfile import is_zipfile

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from requal.errors import InputError, quoted
from requal.readers.archives import open_zip
from requal.readers.cells import as_text, is_blank
from requal.readers.grids import Grid, tabulate
from requal.readers.gzip_files import unpacked
from requal.readers.limits import SHEET_CELLS
from requal.readers.names import HEAD_ROWS, header_index


def open_workbook(path: Path, names: Collection[str]) -> Grid:
    """The visible sheet that has most of `names`, or the longest if none has any."""
    sheets = sorted(_sheets(path), key=lambda sheet: -sheet[0])
    if not sheets:
        raise InputError("the workbook is empty.", "It needs a header and at least one row.", file=path)
    matches = [sum(grid.locate(name, path) is not None for name in names) for _, grid in sheets]
    best = [grid for (_, grid), count in zip(sheets, matches, strict=True) if count == max(matches)]
    if len(best) > 1 and max(matches):
        cause = f"the sheets {quoted(best[0].title)} and {quoted(best[1].title)} both have these columns."
        raise InputError(cause, "Put all rows on one sheet, or hide the sheet that should not be read.", file=path)
    return best[0]


def _sheets(path: Path) -> list[tuple[int, Grid]]:
    if is_zipfile(unpacked(path)):
        _check_extent(path)
    sheets = []
    try:
        with unpacked(path).open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for sheet in book.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                    cells = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                    rows: list[tuple[int, Sequence[object]]] = list(enumerate(cells, 1))
                    head = [[as_text(cell) or "" for cell in each] for _, each in rows[:HEAD_ROWS]]
                    if (index := header_index(head)) is not None:
                        body = [(row, each) for row, each in rows[index + 1 :] if not all(map(is_blank, each))]
                        sheets.append((len(body), Grid(head[index], partial(_parts, body), sheet.name)))
    except PasswordError:
        raise InputError("it is protected by a password.", "Save a copy without one.", file=path) from None
    except CalamineError as error:
        raise InputError(f"this is not a readable workbook ({error}).", "Save it as xlsx or CSV.", file=path) from None
    return sheets


def _parts(body: list[tuple[int, Sequence[object]]], places: Collection[int]) -> list[pa.Table]:
    return list(tabulate(iter(body), places))


def _check_extent(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far from the table could take all memory."""
    with open_zip(path) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', sheet.read(5000))
                if (
                    corner
                    and reduce(lambda n, letter: n * 26 + letter - 64, corner[1], 0) * int(corner[2]) > SHEET_CELLS
                ):
                    cause = f"a sheet reaches cell {(corner[1] + corner[2]).decode()}: over {SHEET_CELLS:,} cells."
                    raise InputError(cause, "Delete the rows and columns beyond the table.", file=path)
