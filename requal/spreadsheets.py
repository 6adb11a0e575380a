"""Writing CSV and xlsx in which text stays text. Rows are streamed, so a table may be larger than memory."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from requal.files import atomic

CELL_LIMIT = 32_767
"""The most that Excel holds in a cell, in UTF-16 units."""
ROW_LIMIT = 1_048_576
_EXACT_INTEGERS = 10**15
_FORMULA = re.compile(r"\s*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")
_HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#26364D"}

Row = Sequence[object]
Style = Mapping[str, object]
"""Format properties, as XlsxWriter names them."""


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Row]) -> Path:
    """UTF-8 with the mark that Excel needs. Text that a spreadsheet would run gets an apostrophe in front."""
    with atomic(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, header))
        writer.writerows(map(_inert, row) for row in rows)
    return path


def write_xlsx(path: Path, header: Sequence[str], rows: Iterable[Row], *, name: str = "table") -> Path:
    """One table. Rows past Excel's limit go on further sheets."""
    with workbook(path) as book:
        sheet = book.sheet(name, header)
        for row in rows:
            if sheet.rows == ROW_LIMIT:
                sheet = book.sheet(f"{name[:24]} ({book.sheets + 1})", header)
            sheet.add(row)
    return path


def cell_pieces(text: str, limit: int = CELL_LIMIT - 1) -> list[str]:
    """`text` in pieces that each fit a cell, with room for an apostrophe."""
    pieces, start = [], 0
    while start < len(text):
        # A character that the limit would split in two is left for the next piece.
        piece = text[start : start + limit].encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")
        pieces.append(piece)
        start += len(piece)
    return pieces or [""]


class Sheet:
    """A sheet with a frozen header, filled from the top. `worksheet` is XlsxWriter's, for layout."""

    def __init__(self, worksheet: Any, header: Sequence[str], header_format: Any, formats: Sequence[Any]) -> None:
        self.worksheet, self.rows = worksheet, 0
        self._formats = [header_format] * len(header)
        self.add(header)
        self._formats = list(formats)
        worksheet.freeze_panes(1, 0)

    def add(self, row: Row, height: float | None = None) -> None:
        if height is not None:
            self.worksheet.set_row(self.rows, height)
        for column, (value, style) in enumerate(zip(row, self._formats, strict=True)):
            if value is None or value == "":
                self.worksheet.write_blank(self.rows, column, None, style)
            elif isinstance(value, bool):
                self.worksheet.write_boolean(self.rows, column, value, style)
            elif _is_exact_number(value):
                self.worksheet.write_number(self.rows, column, value, style)
            else:
                self._add_text(column, _fitted(str(value)), style)
        self.rows += 1

    def _add_text(self, column: int, text: str, style: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy such a string into the file as XML. In runs, it is escaped.
            runs = [text[0], text[1], text[2:]]
            self.worksheet.write_rich_string(self.rows, column, *runs, *([style] if style else []))
        else:
            self.worksheet.write_string(self.rows, column, text, style)


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book = book

    @property
    def sheets(self) -> int:
        return len(self._book.worksheets())

    def sheet(self, name: str, header: Sequence[str], styles: Sequence[Style] = ()) -> Sheet:
        """`styles` has one for each column, if any."""
        formats = [self._book.add_format(style) for style in styles] or [None] * len(header)
        return Sheet(self._book.add_worksheet(name), header, self._book.add_format(_HEADER), formats)


@contextmanager
def workbook(path: Path) -> Iterator[Workbook]:
    """A workbook that appears at `path` whole, when the block ends well."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with atomic(path) as draft:
        try:
            with xlsxwriter.Workbook(draft, {"constant_memory": True, "use_zip64": True}) as book:
                yield Workbook(book)
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that XlsxWriter wrapped.


def _inert(value: object) -> object:
    if isinstance(value, str) and _FORMULA.match(value) and not _NEGATIVE_NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def _is_exact_number(value: object) -> bool:
    if isinstance(value, int):
        return abs(value) < _EXACT_INTEGERS
    return isinstance(value, float) and math.isfinite(value)


def _fitted(text: str) -> str:
    """Text that is too long for a cell ends by saying so."""
    if len(text) <= CELL_LIMIT // 2 or len(text.encode("utf-16-le")) <= 2 * CELL_LIMIT:
        return text
    kept = cell_pieces(text[:CELL_LIMIT], CELL_LIMIT - 100)[0]
    return f"{kept} [cut: {len(text) - len(kept):,} more characters do not fit in an Excel cell]"
